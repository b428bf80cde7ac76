package io.domainbus.benchmarks.durable;

/** A backlog, whose events go round its aggregates, and what is timed of it. */
record Backlog(int events, int aggregates, int bytes, int subscriptions, Task task) {

    enum Task {
        DELIVER,
        /** A further subscription hangs at its first event. */
        DELIVER_BESIDE_HUNG,
        /** Each subscription takes effect once, in batches. */
        DELIVER_ONCE,
        /** Every event becomes a letter. */
        STORE,
        /** Every event has become a letter, and is redriven. */
        REDRIVE
    }

    static Backlog of(int events, Task task) {
        return new Backlog(events, events / 10, 20, 1, task);
    }

    Backlog inOneAggregate() {
        return new Backlog(events, 1, bytes, subscriptions, task);
    }

    Backlog withBytes(int size) {
        return new Backlog(events, aggregates, size, subscriptions, task);
    }

    Backlog withSubscriptions(int count) {
        return new Backlog(events, aggregates, bytes, count, task);
    }
}
