package io.domainbus;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An event as it is stored or sent. The metadata stands apart, so that an event whose data cannot be read still has its
 * place in its aggregate's order.
 *
 * @param metadata the event's metadata
 * @param name its {@link EventName}
 * @param data its other fields; shared, not copied
 */
@SuppressWarnings("ArrayRecordComponent") // equals and hashCode compare the contents
public record EncodedEvent(EventMetadata metadata, String name, byte[] data) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EncodedEvent that
                && metadata.equals(that.metadata)
                && name.equals(that.name)
                && Arrays.equals(data, that.data);
    }

    @Override
    public int hashCode() {
        return metadata.hashCode();
    }

    @Override
    public String toString() {
        return "EncodedEvent[" + name + ", " + data.length + " bytes, " + metadata + "]";
    }
}
