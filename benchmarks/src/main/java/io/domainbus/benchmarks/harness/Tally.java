package io.domainbus.benchmarks.harness;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The handler of every contender: it checks one subscriber's count, checksum and order for each aggregate.
 *
 * <p>An aggregate's state is four adjacent ints, which belong to the thread that is handling that aggregate, and between
 * rounds to the harness. An event costs no lock, atomic operation or allocation, at any concurrency. After a correct
 * round the count, the sum and the disorder are all back at zero.
 */
public final class Tally implements Consumer<Tick> {
    private static final int LAST = 0;
    private static final int MISSING = 1;
    private static final int SUM = 2;
    private static final int DISORDER = 3;
    private static final int FIELDS = 4;

    private final int[] state;
    private final int[] lap;
    private final Duration patience;
    private volatile CountDownLatch unfinished = new CountDownLatch(0);

    public Tally(Script script) {
        this(script, Duration.ofMinutes(1));
    }

    /** Makes a tally that waits this long for the events of a round before it calls them lost. */
    public Tally(Script script, Duration patience) {
        this.patience = patience;
        lap = new int[script.aggregates() * FIELDS];
        state = new int[lap.length];
        for (Tick tick : script.ticks()) {
            int at = tick.aggregate() * FIELDS;
            state[at + LAST] = tick.position();
            lap[at + MISSING]++;
            lap[at + SUM] += tick.amount();
        }
    }

    /** Starts a round in which the script arrives this many times. */
    public void expect(int laps) {
        int busy = 0;
        for (int at = 0; at < state.length; at += FIELDS) {
            state[at + MISSING] += laps * lap[at + MISSING];
            state[at + SUM] += laps * lap[at + SUM];
            busy += lap[at + MISSING] > 0 ? 1 : 0;
        }
        unfinished = new CountDownLatch(busy);
    }

    @Override
    public void accept(Tick tick) {
        int[] state = this.state;
        int at = tick.aggregate() * FIELDS;
        if (state[at + LAST] != tick.previous()) {
            state[at + DISORDER]++;
        }
        state[at + LAST] = tick.position();
        state[at + SUM] -= tick.amount();
        if (--state[at + MISSING] == 0) {
            unfinished.countDown();
        }
    }

    /** Waits until every aggregate has had its events, and throws if some never come. */
    public void await() throws InterruptedException {
        if (!unfinished.await(patience.toNanos(), TimeUnit.NANOSECONDS)) {
            verify();
        }
    }

    /** Throws {@link IllegalStateException} unless just the expected events have arrived, in order. */
    public void verify() {
        for (int at = 0; at < state.length; at += FIELDS) {
            int missing = state[at + MISSING];
            check(missing <= 0, at, "lost events");
            check(missing >= 0, at, "got repeated events");
            check(state[at + DISORDER] == 0, at, "got events out of order");
            check(state[at + SUM] == 0, at, "has the wrong checksum");
        }
    }

    private static void check(boolean holds, int at, String fault) {
        if (!holds) {
            throw new IllegalStateException("Aggregate " + at / FIELDS + " " + fault);
        }
    }
}
