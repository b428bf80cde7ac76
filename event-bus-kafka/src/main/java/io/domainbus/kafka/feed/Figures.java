package io.domainbus.kafka.feed;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/** What one subscription or several have done so far. {@code KafkaFeed.Stats} explains each figure. */
public record Figures(
        Set<Integer> partitions,
        Set<Integer> paused,
        long pending,
        long settled,
        long undecodable,
        long skipped,
        long missed) {
    static final Figures NONE = new Figures(Set.of(), Set.of(), 0, 0, 0, 0, 0);

    /** Joins the figures of two subscriptions. */
    Figures beside(Figures other) {
        return new Figures(
                union(partitions, other.partitions),
                union(paused, other.paused),
                Math.max(pending, other.pending),
                Math.min(settled, other.settled),
                Math.max(undecodable, other.undecodable),
                Math.max(skipped, other.skipped),
                Math.max(missed, other.missed));
    }

    /** Keeps the counts from falling as subscriptions come and go. */
    Figures after(Figures earlier) {
        return new Figures(
                Collections.unmodifiableSet(partitions),
                Collections.unmodifiableSet(paused),
                pending,
                Math.max(settled, earlier.settled),
                Math.max(undecodable, earlier.undecodable),
                Math.max(skipped, earlier.skipped),
                Math.max(missed, earlier.missed));
    }

    private static Set<Integer> union(Set<Integer> one, Set<Integer> other) {
        Set<Integer> both = new TreeSet<>(one);
        both.addAll(other);
        return both;
    }
}
