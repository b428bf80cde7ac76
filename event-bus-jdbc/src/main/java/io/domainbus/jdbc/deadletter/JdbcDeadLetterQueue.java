package io.domainbus.jdbc.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.EventCodec;
import io.domainbus.Registration;
import io.domainbus.SubscriptionOptions;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.spi.SharedLetters;
import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.Collections;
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
        rows.add(letter, null, letter.retryable() && letter.error().isPresent() ? Duration.ofSeconds(30) : null);
    }

    @Override
    public boolean park(DeadLetter letter) {
        return rows.park(letter, null);
    }

    @Override
    public boolean remove(String subscription, UUID eventId) {
        String delete = "DELETE FROM {prefix}dead_letters WHERE subscription_key = ? AND event_id = ?";
        return database.write(sql -> sql.update(delete, StoredText.key(subscription), eventId)) > 0;
    }

    @Override
    public Optional<DeadLetter> find(String subscription, UUID eventId) {
        return rows.list(LetterRows.SELECT + "event_id = ?", StoredText.key(subscription), eventId).stream()
                .findFirst();
    }

    @Override
    public List<DeadLetter> lettersOf(String subscription, String aggregateId, int limit) {
        return page("aggregate_key = ?", "id", subscription, StoredText.key(aggregateId), limit);
    }

    @Override
    public List<DeadLetter> list(String subscription, long afterPosition, int limit) {
        return page("id > ?", "subscription_key, id", subscription, afterPosition, limit);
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

    private List<DeadLetter> page(String condition, String order, String subscription, Object filter, int limit) {
        Checks.atLeast(0, limit, "limit");
        return rows.list(
                LetterRows.SELECT + condition + " ORDER BY " + order + " LIMIT ?",
                StoredText.key(subscription),
                filter,
                limit);
    }
}
