package io.domainbus.benchmarks.sync;

import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.benchmarks.sync.Todos.Todo;
import io.domainbus.sync.Entity;
import java.util.List;

/** The rate that a backend allows: page after page, and nothing done with them. */
final class FetchTrial implements Trial {
    private final Todos lap;
    private long missing;

    FetchTrial(Todos lap) {
        this.lap = lap;
    }

    @Override
    public long run(int laps) {
        Todos backend = lap.first(laps * lap.count());
        missing = backend.count();
        List<Entity<Todo>> page = backend.fetch(null);
        while (!page.isEmpty()) {
            missing -= page.size();
            page = backend.fetch(page.get(page.size() - 1).cursor());
        }
        return backend.count();
    }

    @Override
    public void verify() {
        if (missing != 0) {
            throw new IllegalStateException(missing + " rows were not fetched");
        }
    }
}
