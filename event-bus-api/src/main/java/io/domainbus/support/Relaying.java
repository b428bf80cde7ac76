package io.domainbus.support;

import java.util.function.Supplier;

/** Marks a thread that is handing a stored event to a sink, so that a bus behind that sink can refuse to lose it. */
public final class Relaying {
    private static final ThreadLocal<Boolean> marked = ThreadLocal.withInitial(() -> false);

    private Relaying() {}

    public static <T> T call(Supplier<T> handOver) {
        marked.set(true);
        try {
            return handOver.get();
        } finally {
            marked.set(false);
        }
    }

    public static boolean isUnderWay() {
        return marked.get();
    }
}
