package io.domainbus.jdbc.relay;

import io.domainbus.jdbc.log.Log;
import io.domainbus.spi.Envelope;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pages that were read last, so that subscriptions near each other share one read and one decode. For one thread. */
final class Pages {
    /** In the units of {@link Envelope#weight}. */
    private static final int CAPACITY = 4_096;

    private final NavigableMap<Long, Log.Page> byStart = new TreeMap<>();
    private final Deque<Log.Page> oldestFirst = new ArrayDeque<>();
    private int weight;

    /** Returns a page that reaches beyond a position, and starts no later. */
    Log.@Nullable Page covering(long after) {
        Map.Entry<Long, Log.Page> found = byStart.floorEntry(after);
        return found != null && found.getValue().upTo() > after ? found.getValue() : null;
    }

    void add(Log.Page page) {
        byStart.put(page.after(), page);
        oldestFirst.add(page);
        weight += weightOf(page);
        while (weight > CAPACITY && oldestFirst.size() > 1) {
            Log.Page oldest = oldestFirst.remove();
            byStart.remove(oldest.after());
            weight -= weightOf(oldest);
        }
    }

    void clear() {
        byStart.clear();
        oldestFirst.clear();
        weight = 0;
    }

    private static int weightOf(Log.Page page) {
        return Math.max(1, page.events().stream().mapToInt(Envelope::weight).sum());
    }
}
