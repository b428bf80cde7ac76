package io.domainbus.benchmarks.sync;

import com.google.common.collect.Iterables;
import io.domainbus.benchmarks.feed.Change;
import io.domainbus.sync.Cursor;
import io.domainbus.sync.Entity;
import io.domainbus.sync.UpdateKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Flux;

/**
 * A change feed as a backend: the path is the id, the commit the update key, the blob the value. It serves every
 * version, so old ones reach the replica after new ones. Pages hold the first two thirds; the rest is yet to happen,
 * and comes through the stream.
 */
final class History {
    private final NavigableMap<Cursor, Entity<String>> all =
            new TreeMap<>(Comparator.comparing(Cursor::updateKey).thenComparing(Cursor::id));
    private final NavigableMap<Cursor, Entity<String>> past;

    History(List<Change> changes) {
        for (Change change : changes) {
            Entity<String> entity =
                    Entity.of(change.path(), UpdateKey.of(change.commit()), change.blob(), change.isDeletion());
            all.put(entity.cursor(), entity);
        }
        past = all.isEmpty() ? all : all.headMap(Iterables.get(all.keySet(), all.size() * 2 / 3), false);
    }

    List<Entity<String>> fetchAfter(@Nullable Cursor cursor) {
        return page(past, cursor);
    }

    List<Entity<String>> fetchBefore(@Nullable Cursor cursor) {
        return page(past.descendingMap(), cursor);
    }

    Flow.Publisher<List<Entity<String>>> subscribeAfter(@Nullable Cursor cursor) {
        return JdkFlowAdapter.publisherToFlowPublisher(
                Flux.fromIterable(beyond(all, cursor)).buffer(Todos.PAGE));
    }

    private static List<Entity<String>> page(NavigableMap<Cursor, Entity<String>> view, @Nullable Cursor cursor) {
        List<Entity<String>> page = new ArrayList<>();
        Iterables.addAll(page, Iterables.limit(beyond(view, cursor), Todos.PAGE));
        return page;
    }

    private static Iterable<Entity<String>> beyond(NavigableMap<Cursor, Entity<String>> view, @Nullable Cursor cursor) {
        return (cursor == null ? view : view.tailMap(cursor, false)).values();
    }
}
