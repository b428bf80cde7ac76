package io.domainbus.jdbc.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.EventCodec;
import io.domainbus.LetterFilter;
import io.domainbus.Registration;
import io.domainbus.SubscriptionOptions;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.spi.SharedLetters;
import io.domainbus.support.Checks;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** Dead letters in a table. It puts the parts of this package together. */
public final class JdbcDeadLetterQueue implements DurableDeadLetterQueue {
    private final Database database;
    private final LetterRows rows;
    private final String process;
    private final Duration claimLength;
    private final Watch watch;

    /** The ids of this process's relays start with {@code process}. */
    public JdbcDeadLetterQueue(Database database, EventCodec codec, String process, Duration claimLength) {
        this.database = database;
        this.process = process;
        this.claimLength = claimLength;
        rows = new LetterRows(database, codec);
        watch = new Watch(database, claimLength);
    }

    @Override
    public SharedLetters open(SubscriptionOptions options, Runnable whenDue) {
        Claims claims = new Claims(database, claimLength);
        String name = options.name().orElseThrow();
        Registration watched = watch.add(new Watch.Entry(name, claims, new Revival(database, rows, name), whenDue));
        return new SubscriptionLetters(database, rows, options, process, claims, watched);
    }

    @Override
    public void add(DeadLetter letter) {
        rows.add(letter, null, null, letter.retryable() && letter.error().isPresent() ? Duration.ofSeconds(30) : null);
    }

    @Override
    public boolean park(DeadLetter letter) {
        return rows.park(letter, null, null);
    }

    @Override
    public boolean remove(String subscription, UUID eventId) {
        return remove(subscription, eventId, "");
    }

    @Override
    public boolean removeUnclaimed(String subscription, UUID eventId) {
        return remove(subscription, eventId, " AND claimed_until <= {now}");
    }

    private boolean remove(String subscription, UUID eventId, String condition) {
        String delete = "DELETE FROM {prefix}dead_letters WHERE subscription_key = ? AND event_id = ?" + condition;
        return database.write(sql -> sql.update(delete, StoredText.key(subscription), eventId)) > 0;
    }

    @Override
    public Optional<DeadLetter> find(String subscription, UUID eventId) {
        return rows.list(LetterRows.SELECT + "event_id = ?", StoredText.key(subscription), eventId).stream()
                .findFirst();
    }

    @Override
    public List<DeadLetter> lettersOf(String subscription, String aggregateId, int limit) {
        return list(subscription, LetterFilter.aggregate(aggregateId), 0, limit);
    }

    @Override
    public List<DeadLetter> list(String subscription, long afterPosition, int limit) {
        return list(subscription, LetterFilter.ALL, afterPosition, limit);
    }

    @Override
    public List<DeadLetter> list(String subscription, LetterFilter filter, long afterPosition, int limit) {
        return new LetterSearch(database, subscription, filter).page(rows, afterPosition, limit);
    }

    @Override
    public long count(String subscription, LetterFilter filter) {
        return new LetterSearch(database, subscription, filter).count();
    }

    @Override
    public Map<String, Long> countsByErrorKind(String subscription, int limit) {
        Checks.atLeast(0, limit, "limit");
        String query = """
                SELECT error_kind, count(*) AS size FROM {prefix}dead_letters WHERE subscription_key = ? AND error_kind IS NOT NULL
                GROUP BY error_kind ORDER BY size DESC, error_kind LIMIT ?""";
        Map<String, Long> counts = new LinkedHashMap<>();
        database.read(sql -> sql.list(
                        query,
                        row -> Map.entry(Sql.text(row, "error_kind"), row.getLong("size")),
                        StoredText.key(subscription),
                        limit))
                .forEach(count -> counts.put(count.getKey(), count.getValue()));
        return Collections.unmodifiableMap(counts);
    }

    @Override
    public void askForRedrive(String subscription, LetterFilter filter) {
        new LetterSearch(database, subscription, filter).askForRedrive();
    }

    @Override
    public boolean awaitsRedrive(String subscription, LetterFilter filter) {
        return new LetterSearch(database, subscription, filter).awaitsRedrive();
    }

    @Override
    public Optional<Instant> nextRedrive(String subscription, String aggregateId) {
        // The sums keep a planner from the index of all due times.
        String query = """
                SELECT due_at FROM {prefix}dead_letters WHERE subscription_key = ? AND aggregate_key = ? AND due_at + 0 IS NOT NULL
                ORDER BY due_at + 0 LIMIT 1""";
        return database.read(sql -> sql.one(
                query,
                row -> Instant.ofEpochMilli(row.getLong(1)),
                StoredText.key(subscription),
                StoredText.key(aggregateId)));
    }

    @Override
    public List<Backlog> backlogs(String subscription) {
        return database.read(sql -> sql.list(
                SubscriptionLetters.FIRST_LETTERS,
                row -> new Backlog(rows.read(row), row.getLong("letters")),
                StoredText.key(subscription),
                Integer.MAX_VALUE));
    }

    @Override
    public Map<String, Long> countsBySubscription() {
        Map<String, Long> counts = new TreeMap<>();
        database.read(sql -> sql.list(
                        "SELECT min(subscription) AS name, count(*) AS size FROM {prefix}dead_letters GROUP BY subscription_key",
                        row -> Map.entry(Sql.text(row, "name"), row.getLong("size"))))
                .forEach(count -> counts.put(count.getKey(), count.getValue()));
        return Collections.unmodifiableMap(counts);
    }
}
