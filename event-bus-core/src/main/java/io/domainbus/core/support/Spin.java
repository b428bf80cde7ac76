package io.domainbus.core.support;

/**
 * Waits that are too short to be worth sleeping for.
 *
 * <p>A pause offers the core first, which doubles fan-out when the bus has more busy threads than the machine has cores.
 * But when other work fills the cores, each offer loses a whole time slice, and sleeping is many times faster. So lost
 * slices may take a fifth of the time, and past that the core is not offered.
 */
public final class Spin {
    private static final long PAUSE_NANOS = 4_000;
    private static final long LOST_SLICE_NANOS = 1_000_000;
    private static final int PENALTY = 5;
    private static final long LONGEST_DEBT_NANOS = 200_000_000;

    /** When the lost slices will have been paid for. Updates race, and a lost one does no harm. */
    private static volatile long paidOffAt = System.nanoTime();

    private Spin() {}

    /**
     * Stays off shared memory for a few microseconds, so that another thread can work through a run undisturbed. Returns
     * false if the machine is too busy for a further pause to pay.
     */
    public static boolean pause() {
        long start = System.nanoTime();
        long debt = Math.max(0, paidOffAt - start);
        if (debt < LONGEST_DEBT_NANOS) {
            offerCore(start, debt);
        }
        while (System.nanoTime() - start < PAUSE_NANOS) {
            Thread.onSpinWait();
        }
        return debt < LONGEST_DEBT_NANOS;
    }

    @SuppressWarnings("ThreadPriorityCheck") // only speed depends on it
    private static void offerCore(long now, long debt) {
        Thread.yield();
        long away = System.nanoTime() - now;
        if (away > LOST_SLICE_NANOS) {
            paidOffAt = now + debt + Math.min(LONGEST_DEBT_NANOS, away * PENALTY);
        }
    }
}
