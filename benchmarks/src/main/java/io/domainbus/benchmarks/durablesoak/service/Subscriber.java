package io.domainbus.benchmarks.durablesoak.service;

import java.util.ArrayList;
import java.util.List;

/**
 * One of the service's subscriptions.
 *
 * @param since the release that added it, or 0 if it is owed every event
 */
public record Subscriber(String name, Kind kind, int since) {
    private static final String ADDED = "added-";

    private static final List<Subscriber> PERMANENT = List.of(
            new Subscriber("plain", Kind.PLAIN, 0),
            new Subscriber("async", Kind.ASYNC, 0),
            new Subscriber("batch", Kind.BATCH, 0),
            new Subscriber("once", Kind.ONCE, 0),
            new Subscriber("once-batch", Kind.ONCE_BATCH, 0));

    /** Every other release lacks it, so it has to keep its place. */
    private static final Subscriber SEASONAL = new Subscriber("seasonal", Kind.ONCE_BATCH, 1);

    public enum Kind {
        PLAIN,
        ASYNC,
        BATCH,
        ONCE,
        ONCE_BATCH
    }

    /** Release 0 has the permanent ones. Each later one adds a name, and drops the one that was added before. */
    public static List<Subscriber> of(int release) {
        List<Subscriber> all = new ArrayList<>(PERMANENT);
        if (release > 0) {
            all.add(new Subscriber(ADDED + release, Kind.ONCE, release));
        }
        if (release % 2 == 1) {
            all.add(SEASONAL);
        }
        return all;
    }

    public static Subscriber named(String name) {
        int release = name.startsWith(ADDED) ? Integer.parseInt(name.substring(ADDED.length())) : 1;
        return of(release).stream()
                .filter(each -> each.name.equals(name))
                .findAny()
                .orElseThrow();
    }

    public boolean takesEffectOnce() {
        return kind == Kind.ONCE || kind == Kind.ONCE_BATCH;
    }

    public static boolean isGoneForGood(String name, int release) {
        return name.startsWith(ADDED) && named(name).since < release;
    }
}
