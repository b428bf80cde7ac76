package io.domainbus.sync;

import java.util.List;
import java.util.concurrent.Flow;
import java.util.function.Function;

/** Reads a single item with a stored state of its own, such as an ETag or a resume token. Immutable. */
public final class SingleItemStrategy<T> {
    private final Function<Function<T, List<Entity<T>>>, Plan<T>> plan;

    private SingleItemStrategy(Function<Function<T, List<Entity<T>>>, Plan<T>> plan) {
        this.plan = plan;
    }

    /** As {@link SyncStrategy#custom}; a step carries the whole value. */
    public static <T> SingleItemStrategy<T> custom(String kind, CustomSource<SyncStep<T>> source) {
        return new SingleItemStrategy<>(batch -> CustomPlans.pulling(kind, source, batch));
    }

    /** As {@link SyncStrategy#customStream}; a step carries the whole value. */
    public static <T> SingleItemStrategy<T> customStream(
            String kind, CustomSource<Flow.Publisher<SyncStep<T>>> source) {
        return new SingleItemStrategy<>(batch -> CustomPlans.streaming(kind, source, batch));
    }

    Plan<T> plan(String name) {
        return plan.apply(value -> ItemSource.batch(name, value));
    }
}
