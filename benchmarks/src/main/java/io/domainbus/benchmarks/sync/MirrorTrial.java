package io.domainbus.benchmarks.sync;

import static java.util.Objects.requireNonNull;

import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.benchmarks.sync.Todos.Todo;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.Entity;
import io.domainbus.sync.SyncStrategy;
import io.domainbus.sync.SyncedCollection;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Domainbus loads the backend into an empty store, with a subscriber to its events. Each lap adds rows to load. */
final class MirrorTrial implements Trial {
    private final Mirror.Store store;
    private final Todos lap;
    private final LongAdder announced = new LongAdder();
    private Todos backend;
    private @Nullable Mirror mirror;
    private @Nullable SyncedCollection<Todo> todos;

    MirrorTrial(Mirror.Store store, Todos lap) {
        this.store = store;
        this.lap = lap;
        this.backend = lap;
    }

    @Override
    public void prepare(int laps) throws IOException {
        close();
        backend = lap.first(laps * lap.count());
        announced.reset();
        mirror = new Mirror(store);
        mirror.bus.subscribe(
                BatchApplied.class, event -> announced.add(event.upserted().size()));
    }

    @Override
    public long run(int laps) {
        todos = requireNonNull(mirror)
                .engine
                .collection("todos", Todo.class)
                .strategy(SyncStrategy.oldToNew(source -> source.paginated(backend)))
                .start();
        mirror.await(todos.caughtUp());
        return backend.count();
    }

    @Override
    public void verify() {
        long stored = requireNonNull(todos).size();
        if (stored != backend.count() || announced.sum() != stored) {
            throw new IllegalStateException(
                    "Of " + backend.count() + " rows, " + stored + " are stored and " + announced + " announced");
        }
        for (long number = stored; number > 0; number -= 1 + stored / 1000) {
            Entity<Todo> expected = backend.entity(number);
            if (!todos.get(expected.id()).equals(Optional.ofNullable(expected.value()))) {
                throw new IllegalStateException("The replica lacks " + expected);
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (mirror != null) {
            mirror.close();
        }
        mirror = null;
        todos = null;
    }
}
