package io.domainbus.benchmarks.soak;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.Optional;

/** A set of versions, kept as its highest and the holes below that, so that a billion take no more room than one. */
final class Versions {
    private final RangeSet<Long> holes = TreeRangeSet.create();
    private long highest;

    /** Returns false if it was there already. */
    boolean add(long version) {
        if (contains(version)) {
            return false;
        }
        if (version <= highest) {
            holes.remove(Range.closedOpen(version, version + 1));
        } else if (version > highest + 1) {
            holes.add(Range.closedOpen(highest + 1, version));
        }
        highest = Math.max(highest, version);
        return true;
    }

    void remove(long version) {
        holes.add(Range.closedOpen(version, version + 1));
    }

    boolean contains(long version) {
        return version <= highest && (holes.isEmpty() || !holes.contains(version));
    }

    /** Returns the first version that is missing after one, up to and including another. */
    Optional<Long> firstMissing(long after, long upTo) {
        long first = holes.subRangeSet(Range.atLeast(after + 1)).asRanges().stream()
                .findFirst()
                .map(Range::lowerEndpoint)
                .orElse(Math.max(highest, after) + 1);
        return first <= upTo ? Optional.of(first) : Optional.empty();
    }
}
