package io.domainbus.benchmarks.soak;

import java.util.SplittableRandom;

/** What a failing subscription's handler does with an event. It follows from the seed, the aggregate and the version. */
enum Fate {
    /** Fails once. */
    STUMBLES(768),
    /** Fails until it is a dead letter, and in its first redrive. */
    DIES(16),
    /** Never succeeds, and has to be discarded. */
    POISON(4),
    /** Hangs until its timeout, or without one for some milliseconds. */
    HANGS(4),
    /** If async, completes its stage from a timer. */
    ANSWERS_LATE(256),
    /** If its subscription relays, publishes a follow-up. */
    PUBLISHES(2_048),
    SUCCEEDS(Fate.OUT_OF);

    private static final int OUT_OF = 65_536;
    private static final Fate[] ALL = values();

    private final int chance;

    Fate(int chance) {
        this.chance = chance;
    }

    static Fate of(long seed, Step step) {
        int draw = new SplittableRandom(seed + ((long) step.aggregate << 40) + step.version).nextInt(OUT_OF);
        for (Fate fate : ALL) {
            draw -= fate.chance;
            if (draw < 0) {
                return fate;
            }
        }
        throw new AssertionError("The chances add up to less than one");
    }
}
