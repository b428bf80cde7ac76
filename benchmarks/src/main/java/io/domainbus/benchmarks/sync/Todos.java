package io.domainbus.benchmarks.sync;

import io.domainbus.sync.Cursor;
import io.domainbus.sync.Entity;
import io.domainbus.sync.PageFetcher;
import io.domainbus.sync.UpdateKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A backend that makes up its pages as they are asked for, and so holds nothing.
 *
 * @param scattered whether the ids come in no order, as random UUIDs do; else they ascend
 * @param latency how long each request takes at least
 */
record Todos(long count, boolean scattered, Duration latency) implements PageFetcher<Todos.Todo> {
    static final int PAGE = 100;

    /** Odd, so that multiplying by it permutes the 40-bit numbers. */
    private static final long SCATTER = 0x9E3779B97FL;

    private static final long ID_BASE = 1L << 40;

    public record Todo(String title, boolean done, int priority) {}

    @Override
    public List<Entity<Todo>> fetch(@Nullable Cursor cursor) {
        long ready = System.nanoTime() + latency.toNanos();
        for (long left = latency.toNanos(); left > 0; left = ready - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
        long after = cursor == null ? 0 : cursor.updateKey().asLong();
        List<Entity<Todo>> page = new ArrayList<>(PAGE);
        for (long number = after + 1; number <= Math.min(count, after + PAGE); number++) {
            page.add(entity(number));
        }
        return page;
    }

    Entity<Todo> entity(long number) {
        long id = ID_BASE + (scattered ? number * SCATTER & (ID_BASE - 1) : number);
        Todo todo = new Todo("Buy milk for day " + number, number % 3 == 0, (int) (number % 5));
        return Entity.of("todo-" + Long.toHexString(id), UpdateKey.of(number), todo);
    }

    Todos first(long entities) {
        return new Todos(entities, scattered, latency);
    }
}
