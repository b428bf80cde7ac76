package io.domainbus.core.dispatch;

import java.util.BitSet;

/**
 * The aggregates that may have letters in a durable queue, in 128 KB at most however many they are. It never misses one, and
 * a false alarm costs one query.
 */
public final class Suspects {
    private static final int BITS = 20;

    private final BitSet hashes = new BitSet(0);

    private boolean all;

    public static Suspects all() {
        Suspects suspects = new Suspects();
        suspects.all = true;
        return suspects;
    }

    public void add(String aggregateId) {
        hashes.set(hash(aggregateId));
    }

    boolean mayInclude(String aggregateId) {
        return all || (!hashes.isEmpty() && hashes.get(hash(aggregateId)));
    }

    boolean isEmpty() {
        return !all && hashes.isEmpty();
    }

    private static int hash(String aggregateId) {
        return (aggregateId.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - BITS);
    }
}
