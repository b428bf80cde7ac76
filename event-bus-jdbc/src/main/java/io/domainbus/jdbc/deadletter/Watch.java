package io.domainbus.jdbc.deadletter;

import io.domainbus.Registration;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Loop;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * The thread that looks after the letters of all of an instance's subscriptions, and lives while there is any. It renews their
 * claims, and finds in one query which of them have a letter that is due.
 */
final class Watch {
    private static final long LONGEST_INTERVAL = TimeUnit.SECONDS.toNanos(1);
    private static final int NAMES_PER_QUERY = 250;

    /** A revival reads all of a subscription's letters, so it comes every few rounds, and takes a small part of the time. */
    private static final int ROUNDS_PER_REVIVAL = 5;

    record Entry(String name, Claims claims, Revival revival, Runnable whenDue) {}

    private final Database database;
    private final long interval;
    private final Set<Entry> entries = ConcurrentHashMap.newKeySet();
    private final Loop loop = new Loop("dead-letters", "look for dead letters that are due", this::step);
    private long nextRevival = System.nanoTime();
    private volatile boolean hasNews;

    Watch(Database database, Duration claimLength) {
        this.database = database;
        interval = Math.min(LONGEST_INTERVAL, claimLength.toNanos() / 6);
    }

    Registration add(Entry entry) {
        entries.add(entry);
        hasNews = true;
        loop.wake();
        return () -> entries.remove(entry);
    }

    private long step() {
        List<Entry> all = List.copyOf(entries);
        if (all.isEmpty()) {
            return Loop.DONE;
        }
        all.forEach(entry -> entry.claims.renew());
        boolean more = false;
        long start = System.nanoTime();
        if (hasNews || start - nextRevival >= 0) {
            hasNews = false;
            nextRevival = start;
            for (Entry entry : withLetters(List.copyOf(entries), "")) {
                more |= entry.revival.run();
            }
            long rest = ROUNDS_PER_REVIVAL * interval + Revival.restAfter(start);
            nextRevival = more ? start : start + rest;
        }
        withLetters(all, " AND due_at <= {now}").forEach(entry -> entry.whenDue.run());
        return more ? 0 : interval;
    }

    private List<Entry> withLetters(List<Entry> all, String condition) {
        Set<String> found = new HashSet<>();
        for (List<Entry> some : Sql.chunks(all, NAMES_PER_QUERY)) {
            String query = """
                    SELECT name_key FROM (%s) AS names
                    WHERE EXISTS (SELECT 1 FROM {prefix}dead_letters WHERE subscription_key = name_key%s)
                    """.formatted(
                            Sql.repeat("SELECT {textParameter} AS name_key", " UNION ALL ", some.size()), condition);
            Object[] keys =
                    some.stream().map(entry -> StoredText.key(entry.name)).toArray();
            found.addAll(database.read(sql -> sql.list(query, row -> Sql.text(row, "name_key"), keys)));
        }
        return all.stream()
                .filter(entry -> found.contains(StoredText.key(entry.name)))
                .toList();
    }
}
