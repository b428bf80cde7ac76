package io.domainbus.sync.source;

/**
 * How many steps a run may have read and not yet written. It starts at a few. While writes go on and batches are small
 * it widens, so that a store which is slower than its backend can take many batches in one transaction. Only the
 * partition's writer uses it.
 */
final class ReadAhead {
    static final int LEAST = 4;
    private static final int MOST = 32;

    private static final int ENTITIES = 4000;
    private static final int WRITES_TO_WIDEN = 4;

    private int steps = LEAST;
    private long written;

    /** Notes a written batch, and returns how many more steps may be read in its place: none, one or two. */
    int regain(int entities) {
        long earned = Math.min(MOST, LEAST + ++written / WRITES_TO_WIDEN);
        long wanted = Math.max(LEAST, Math.min(earned, ENTITIES / Math.max(1, entities)));
        int change = Long.signum(wanted - steps);
        steps += change;
        return 1 + change;
    }

    /** Returns the most batches for one transaction: half, so that reading and writing overlap. */
    int group() {
        return steps / 2;
    }
}
