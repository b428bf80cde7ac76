package io.domainbus.kafka;

import static java.util.Objects.requireNonNullElse;

import io.domainbus.EncodedEvent;
import io.domainbus.EventMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A record whose headers have been read. Its data is decoded only on the way to the bus, so what waits has a known size,
 * and the two threads of a feed share the work.
 *
 * @param fault what is wrong with its headers, if anything
 */
record Received(EncodedEvent encoded, @Nullable String fault) {
    String aggregateId() {
        return encoded.metadata().aggregateId();
    }

    /** Returns about what it takes on the heap. */
    int bytes() {
        EventMetadata metadata = encoded.metadata();
        return RecordFormat.OVERHEAD_BYTES
                + encoded.data().length
                + encoded.name().length()
                + metadata.aggregateId().length()
                + metadata.correlationId().length()
                + requireNonNullElse(metadata.causationId(), "").length()
                + requireNonNullElse(metadata.triggeredBy(), "").length();
    }
}
