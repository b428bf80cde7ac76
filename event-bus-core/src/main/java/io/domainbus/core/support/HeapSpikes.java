package io.domainbus.core.support;

/**
 * Counts the times that a full heap has stopped the engine in the middle of a change, after which its state cannot be trusted.
 * A handler's own {@link OutOfMemoryError} is an ordinary failure, and is not counted. Counting allocates nothing.
 */
public final class HeapSpikes {
    private static final int ROOM = 1 << 20;

    private static volatile int count;

    private HeapSpikes() {}

    public static int count() {
        return count;
    }

    /** Throws {@link OutOfMemoryError} while a spike lasts. It goes before work that must not stop halfway. */
    public static void requireRoom() {
        byte[] unused = new byte[ROOM];
    }

    /** Hears of what the engine's own code has thrown. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // only this method writes it
    public static synchronized void note(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) {
            count++;
        }
    }
}
