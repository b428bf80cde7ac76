package io.domainbus.jdbc;

/** An event in the outbox, under the id that gives its place. */
record OutboxRow(long id, StoredEvent event) {
    /** Counts toward the limits on what a relay holds: one for each KB or part of one. */
    int weight() {
        return 1 + event.size() / 1024;
    }
}
