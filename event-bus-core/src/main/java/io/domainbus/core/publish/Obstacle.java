package io.domainbus.core.publish;

import io.domainbus.BufferFullException;
import io.domainbus.core.dispatch.Buffer;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.support.Text;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a call out of a subscription's buffer.
 *
 * @param aggregateId the aggregate that has used its share, or null if the buffer itself is full
 */
record Obstacle(Dispatcher target, @Nullable String aggregateId) {

    boolean isShare() {
        return aggregateId != null;
    }

    /** Returns whether it will not give way before a redrive. */
    boolean isBehindLetters() {
        return aggregateId != null && target.buffer().pastShare(aggregateId) == Buffer.Stuck.BEHIND_LETTERS;
    }

    /** Not under the admission lock. */
    BufferFullException refusal(String problem) {
        String cause = aggregateId != null ? target.diagnosis().explain(aggregateId) : target.explain();
        return new BufferFullException(
                target.setup().name(), "The " + this + ", " + problem + ". It is " + cause + ".");
    }

    @Override
    public String toString() {
        return (aggregateId != null ? "share of aggregate '" + Text.line(aggregateId) + "' in the " : "") + "buffer of "
                + target;
    }
}
