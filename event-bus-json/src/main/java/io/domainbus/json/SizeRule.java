package io.domainbus.json;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Notices that a set or map has merged what was stored, as when a list with duplicates is read as a set. */
public final class SizeRule {
    static final String MERGES = "would merge stored";

    private SizeRule() {}

    /** Throws an {@link IllegalArgumentException} if the set or map has fewer entries than were stored. */
    public static void check(int stored, @Nullable Object value) {
        if (value instanceof Set<?> set && set.size() < stored) {
            throw new IllegalArgumentException("a Set " + MERGES + " elements that are equal, where a List keeps them");
        } else if (value instanceof Map<?, ?> map && map.size() < stored) {
            throw new IllegalArgumentException("the Map " + MERGES + " keys that are equal when they are read");
        }
    }
}
