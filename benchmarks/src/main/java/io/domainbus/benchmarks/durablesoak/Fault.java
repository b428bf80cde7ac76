package io.domainbus.benchmarks.durablesoak;

/** What a run does to the service. */
enum Fault {
    /** A process gets SIGKILL, and another takes its place. */
    KILL,
    /** The processes are replaced one by one with the next release. */
    DEPLOY,
    /** A process is stopped for longer than its lease, and then goes on. */
    FREEZE,
    /** The connections of a process go silent. */
    SILENCE,
    /** The database crashes, and recovers. */
    RESTART,
    /** A replica that lacks the last commits takes over. */
    FAIL_OVER,
    /** Kafka's broker stops, and starts again. */
    BROKER_RESTART
}
