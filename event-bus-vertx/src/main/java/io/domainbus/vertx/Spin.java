package io.domainbus.vertx;

/** Waits that are too short to be worth sleeping for. */
final class Spin {
    private static final int BUSY_ROUNDS = 2;
    private static final long PAUSE_NANOS = 4_000;

    private Spin() {}

    /** Stays off shared memory for a few microseconds, so that another thread can work through a run undisturbed. */
    static void pause() {
        for (long start = System.nanoTime(); System.nanoTime() - start < PAUSE_NANOS; ) {
            Thread.onSpinWait();
        }
    }

    /** Pauses, and in later rounds also offers the core, since the awaited thread may need this one. */
    @SuppressWarnings("ThreadPriorityCheck") // only speed depends on it
    static void giveWay(int round) {
        if (round >= BUSY_ROUNDS) {
            Thread.yield();
        }
        pause();
    }
}
