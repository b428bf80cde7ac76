package io.domainbus.core.publish;

/** How a call can wait for room. */
enum Patience {
    /** By blocking its thread. */
    THREAD,
    /** As a pending stage. */
    STAGE,
    /** Not at all: it is a plain {@code publish} on an event loop. */
    NONE
}
