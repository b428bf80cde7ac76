package io.domainbus.sync;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A backend that keeps each entity's latest version, ordered by update key and then by id, shorter ids first. That is
 * the order of numbers, and not Java's order of strings.
 */
public final class FakeBackend {
    private static final Comparator<Cursor> ORDER = Comparator.comparing(Cursor::updateKey)
            .thenComparing(cursor -> cursor.id().length())
            .thenComparing(Cursor::id);

    private final NavigableMap<Cursor, Entity<String>> ordered = new TreeMap<>(ORDER);
    private final Map<String, Cursor> cursors = new HashMap<>();
    private final int pageSize;

    /** Every request, as "after null", "before a@1" or "live a@1". */
    final List<String> requests = new ArrayList<>();

    final List<FakeStream<List<Entity<String>>>> streams = new ArrayList<>();
    private final Map<FakeStream<List<Entity<String>>>, Cursor> delivered = new HashMap<>();
    private Consumer<String> interceptor = request -> {};
    private boolean tailsHeld;

    public FakeBackend(int pageSize) {
        this.pageSize = pageSize;
    }

    public static Entity<String> entity(String id, long key) {
        return Entity.of(id, UpdateKey.of(key), id + "@" + key);
    }

    static Entity<String> entity(String id, long key, String value) {
        return Entity.of(id, UpdateKey.of(key), value);
    }

    static Entity<String> tombstone(String id, long key) {
        return Entity.tombstone(id, UpdateKey.of(key));
    }

    /** Adds the rows "from" to "to", each with its number as id and key. */
    FakeBackend rows(int from, int to) {
        for (int i = from; i <= to; i++) {
            put(entity("" + i, i));
        }
        return this;
    }

    public synchronized FakeBackend put(Entity<String> entity) {
        forget(entity.id());
        cursors.put(entity.id(), entity.cursor());
        ordered.put(entity.cursor(), entity);
        List.copyOf(delivered.keySet()).forEach(this::feed);
        return this;
    }

    synchronized void atomically(Runnable action) {
        action.run();
    }

    /** Removes an entity and leaves no tombstone. */
    synchronized void forget(String id) {
        Cursor old = cursors.remove(id);
        if (old != null) {
            ordered.remove(old);
        }
    }

    /** Runs before each request is answered, and may throw. */
    synchronized void onRequest(Consumer<String> action) {
        interceptor = action;
    }

    /** Makes the streams lag, or catch up. */
    synchronized void holdTails(boolean held) {
        tailsHeld = held;
        streams.stream().filter(FakeStream::isOpen).toList().forEach(this::feed);
    }

    public synchronized Map<String, String> contents() {
        return ordered.values().stream()
                .filter(entity -> !entity.deleted())
                .collect(Collectors.toMap(Entity::id, Entity::value));
    }

    public synchronized List<Entity<String>> fetchAfter(Cursor cursor) {
        request("after", cursor);
        return page(ordered, cursor);
    }

    public synchronized List<Entity<String>> fetchBefore(Cursor cursor) {
        request("before", cursor);
        return page(ordered.descendingMap(), cursor);
    }

    public synchronized Flow.Publisher<List<Entity<String>>> subscribeAfter(Cursor cursor) {
        request("live", cursor);
        FakeStream<List<Entity<String>>> stream = new FakeStream<>(this::feed);
        streams.add(stream);
        delivered.put(stream, cursor);
        return stream;
    }

    SyncStrategy<String> oldToNew() {
        return SyncStrategy.oldToNew(
                source -> source.paginated(this::fetchAfter).then(source.live(this::subscribeAfter)));
    }

    SyncStrategy<String> paginated() {
        return SyncStrategy.oldToNew(source -> source.paginated(this::fetchAfter));
    }

    SyncStrategy<String> polling(Schedule schedule) {
        return SyncStrategy.oldToNew(source -> source.poll(this::fetchAfter, schedule));
    }

    SyncStrategy<String> liveOnly() {
        return SyncStrategy.oldToNew(source -> source.live(this::subscribeAfter));
    }

    SyncStrategy<String> newToOld() {
        return SyncStrategy.newToOld(
                backfill -> backfill.paginated(this::fetchBefore), tail -> tail.live(this::subscribeAfter));
    }

    SyncStrategy<String> bidirectional() {
        return SyncStrategy.bidirectional(
                older -> older.paginated(this::fetchBefore),
                newer -> newer.paginated(this::fetchAfter),
                tail -> tail.live(this::subscribeAfter));
    }

    public SyncStrategy<String> strategy(String name) {
        return switch (name) {
            case "oldToNew" -> oldToNew();
            case "poll" -> polling(Schedule.whenIdle(Duration.ofSeconds(1)));
            case "live" -> liveOnly();
            case "newToOld" -> newToOld();
            case "bidirectional" -> bidirectional();
            default -> throw new IllegalArgumentException(name);
        };
    }

    private void request(String kind, Cursor cursor) {
        requests.add(kind + " " + cursor);
        interceptor.accept(kind + " " + cursor);
    }

    private synchronized void feed(FakeStream<List<Entity<String>>> stream) {
        if (stream.isOver()) {
            delivered.remove(stream);
        }
        while (!tailsHeld && stream.hasDemand()) {
            List<Entity<String>> batch = page(ordered, delivered.get(stream));
            if (batch.isEmpty()) {
                return;
            }
            delivered.put(stream, batch.get(batch.size() - 1).cursor());
            stream.emit(batch);
        }
    }

    private List<Entity<String>> page(NavigableMap<Cursor, Entity<String>> view, Cursor cursor) {
        List<Entity<String>> page = new ArrayList<>();
        for (Entity<String> entity : (cursor == null ? view : view.tailMap(cursor, false)).values()) {
            if (page.size() == pageSize) {
                break;
            }
            page.add(entity);
        }
        return page;
    }
}
