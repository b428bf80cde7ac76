package io.domainbus.benchmarks.durablesoak.audit;

import io.domainbus.benchmarks.durablesoak.service.Books;
import io.domainbus.benchmarks.durablesoak.service.Subscriber;
import io.domainbus.jdbc.JdbcStores;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Judges the journal's entries in the order of their writing, and removes them. Its places are kept in the same database, so
 * after a fail-over it judges exactly the history that has survived.
 */
public final class Audit {
    private final JdbcStores stores;
    private final Consumer<String> trace;
    private final Consumer<String> violation;
    private final Map<Verdict, Long> counts = new EnumMap<>(Verdict.class);
    private volatile long lastFailOver;

    /** The trace gets a line for each entry. */
    public Audit(JdbcStores stores, Consumer<String> trace, Consumer<String> violation) {
        this.stores = stores;
        this.trace = trace;
        this.violation = violation;
        stores.useTransaction(tx -> Books.on(tx.connection()).execute("""
                CREATE TABLE places (subscriber VARCHAR(20), account VARCHAR(20), version BIGINT, started BIGINT,
                    process BIGINT, PRIMARY KEY (subscriber, account))"""));
    }

    /** Hears that what was written up to a time, in epoch milliseconds, may have gone. */
    public void failOverAt(long time) {
        lastFailOver = time;
    }

    /** Judges the entries that are there, and returns how many that were. */
    public synchronized int catchUp() {
        List<Verdict> verdicts = stores.inTransaction(tx -> judge(Books.on(tx.connection())));
        verdicts.forEach(verdict -> counts.merge(verdict, 1L, Long::sum));
        return verdicts.size();
    }

    public synchronized long count(Verdict verdict) {
        return counts.getOrDefault(verdict, 0L);
    }

    private List<Verdict> judge(JdbcTemplate sql) {
        List<Entry> entries = sql.query("SELECT * FROM journal ORDER BY id", new DataClassRowMapper<>(Entry.class));
        Map<List<String>, Place> places = new HashMap<>();
        sql.query("SELECT * FROM places", new DataClassRowMapper<>(Place.class))
                .forEach(place -> places.put(List.of(place.subscriber(), place.account()), place));
        Map<List<String>, Place> moved = new HashMap<>();
        List<Verdict> verdicts = new ArrayList<>();
        for (Entry entry : entries) {
            List<String> key = List.of(entry.subscriber(), entry.account());
            Place before = moved.getOrDefault(key, places.get(key));
            Verdict verdict = Verdict.of(entry, before, lastFailOver);
            verdicts.add(verdict);
            trace.accept(verdict + " " + entry);
            if (verdict.isViolation()) {
                violation.accept(entry + " " + verdict.meaning() + ". Before it: " + before);
            }
            if (!verdict.isSetAside()) {
                moved.put(key, Place.after(entry));
            }
        }
        sql.batchUpdate(
                "DELETE FROM places WHERE subscriber = ? AND account = ?",
                moved.keySet().stream().map(List::toArray).toList());
        sql.batchUpdate(
                "INSERT INTO places VALUES (?, ?, ?, ?, ?)",
                moved.values().stream()
                        .map(at ->
                                new Object[] {at.subscriber(), at.account(), at.version(), at.started(), at.process()})
                        .toList());
        sql.batchUpdate(
                "DELETE FROM journal WHERE id = ?",
                entries.stream().map(entry -> new Object[] {entry.id()}).toList());
        return verdicts;
    }

    /** Describes each account that a subscriber has not ended on its last committed version. */
    public List<String> unfinished(Subscriber subscriber) {
        boolean mayBeAhead = lastFailOver > 0 && !subscriber.takesEffectOnce(); // with events that have gone
        return stores.inTransaction(tx -> Books.on(tx.connection())
                .query(
                        """
                        SELECT accounts.account, accounts.version, coalesce(places.version, 0) FROM accounts
                        LEFT JOIN places ON places.account = accounts.account AND subscriber = ?
                        WHERE accounts.version %s coalesce(places.version, 0)
                            AND (places.version IS NOT NULL OR newest_release >= ?)""".formatted(mayBeAhead ? ">" : "<>"),
                        (row, unused) -> "%s is at version %d, but '%s' has ended on %d"
                                .formatted(row.getString(1), row.getLong(2), subscriber.name(), row.getLong(3)),
                        subscriber.name(),
                        subscriber.since()));
    }
}
