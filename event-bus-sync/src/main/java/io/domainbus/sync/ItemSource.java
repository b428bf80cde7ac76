package io.domainbus.sync;

import io.domainbus.sync.source.Pause;
import io.domainbus.sync.source.Reader;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A way in which a backend delivers a single item's whole value. Only {@link Slots.Item} makes one. */
public final class ItemSource<T> {
    private final Function<String, Reader<Step<T>>> reader;

    ItemSource(Function<String, Reader<Step<T>>> readerForName) {
        this.reader = readerForName;
    }

    Plan<T> plan(String name) {
        return Plan.single("item", context -> reader.apply(name));
    }

    /** An item is one entity whose update key never changes, so that only a differing value replaces it. */
    static <T> List<Entity<T>> batch(String name, T value) {
        return List.of(Entity.of(name, UpdateKey.of(0), value));
    }

    static <T> Step<T> step(String name, T value, @Nullable Pause pause) {
        return Step.of(batch(name, value), UnaryOperator.identity())
                .caughtUp(true)
                .then(pause);
    }
}
