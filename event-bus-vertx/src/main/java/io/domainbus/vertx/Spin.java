package io.domainbus.vertx;

/** Waits that are too short to be worth sleeping for. */
final class Spin {
    private static final long PAUSE_NANOS = 4_000;

    private Spin() {}

    /**
     * Stays off shared memory for a few microseconds, so that another thread can work through a run undisturbed. It
     * offers the core first: with more busy threads than cores, that is twice as fast as only spinning.
     */
    @SuppressWarnings("ThreadPriorityCheck") // only speed depends on it
    static void pause() {
        long start = System.nanoTime();
        Thread.yield();
        while (System.nanoTime() - start < PAUSE_NANOS) {
            Thread.onSpinWait();
        }
    }
}
