package io.domainbus.spi;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventMetadata;
import io.domainbus.UndecodableEvent;
import io.domainbus.support.Failures;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A stored event at its place in a stream. It is decoded when first needed, once for all who share it. */
public final class Envelope {
    private final String stream;
    private final long position;
    private final EncodedEvent encoded;
    private final Map<String, String> headers;
    private final Supplier<DomainEvent> decoder;
    private volatile @Nullable DomainEvent event;

    /** The stream's name tells its positions from those of other streams, such as a topic's other partitions. */
    public Envelope(
            String stream,
            long position,
            EncodedEvent encoded,
            Map<String, String> headers,
            Supplier<DomainEvent> decoder) {
        this.stream = stream;
        this.position = position;
        this.encoded = encoded;
        this.headers = headers;
        this.decoder = decoder;
    }

    public String stream() {
        return stream;
    }

    public long position() {
        return position;
    }

    public EncodedEvent encoded() {
        return encoded;
    }

    public Map<String, String> headers() {
        return headers;
    }

    public String aggregateId() {
        return encoded.metadata().aggregateId();
    }

    /** Returns the event, or an {@link UndecodableEvent} that says why there is none. */
    public DomainEvent event() {
        DomainEvent decoded = event;
        if (decoded == null) {
            decoded = decode();
            event = decoded;
        }
        return decoded;
    }

    /** Returns how much it counts towards a limit on events: once for each 4 KB, or part of them. */
    public int weight() {
        EventMetadata metadata = encoded.metadata();
        int bytes = encoded.data().length
                + metadata.aggregateId().length()
                + metadata.correlationId().length()
                + Objects.toString(metadata.causationId(), "").length()
                + Objects.toString(metadata.triggeredBy(), "").length();
        for (Map.Entry<String, String> header : headers.entrySet()) {
            bytes += header.getKey().length() + header.getValue().length();
        }
        return 1 + bytes / 4096;
    }

    private DomainEvent decode() {
        try {
            return decoder.get();
        } catch (RuntimeException | LinkageError | StackOverflowError failure) {
            return new UndecodableEvent(encoded, Failures.summary(failure));
        }
    }
}
