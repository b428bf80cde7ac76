package io.domainbus.benchmarks.durablesoak.audit;

/**
 * A row of the journal: a handler has committed its work on an event.
 *
 * @param priorRelease the newest release that wrote an earlier event of the account
 * @param written when the event was published, in epoch milliseconds
 * @param started when the handler was called
 */
record Entry(
        long id,
        String subscriber,
        String account,
        long version,
        int priorRelease,
        long written,
        long started,
        long process) {}
