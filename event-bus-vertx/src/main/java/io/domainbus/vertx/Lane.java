package io.domainbus.vertx;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One aggregate's deliveries in one subscription. It exists only while it has any, or has letters. */
final class Lane {
    final String aggregateId;
    final Deque<Delivery> queue = new ArrayDeque<>(1);

    /** Whether an attempt or a store call is under way. A lane does one thing at a time, which is what keeps order. */
    boolean busy;
    /** Whether it stands in the line for a worker. */
    boolean ready;
    /** Its dealings with the dead-letter queue, if it has any. */
    @Nullable
    Trouble trouble;

    Lane(String aggregateId) {
        this.aggregateId = aggregateId;
    }

    Trouble trouble() {
        if (trouble == null) {
            trouble = new Trouble();
        }
        return trouble;
    }

    /** Returns the letter being redriven, then the queue. */
    Stream<Delivery> deliveries() {
        return Stream.concat(Stream.ofNullable(trouble != null ? trouble.redriving : null), queue.stream());
    }
}
