package io.domainbus.core.support;

/**
 * Counts the times that a full heap has stopped the engine in the middle of a change, after which its state cannot be trusted.
 * A handler's own {@link OutOfMemoryError} is an ordinary failure, and is not counted. Nothing here allocates.
 */
public final class HeapSpikes {
    private static volatile int count;

    private HeapSpikes() {}

    public static int count() {
        return count;
    }

    /** Hears of what the engine's own code has thrown. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // only this method writes it
    public static synchronized void note(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) {
            count++;
        }
    }
}
