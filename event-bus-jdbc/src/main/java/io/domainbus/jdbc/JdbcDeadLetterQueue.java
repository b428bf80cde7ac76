package io.domainbus.jdbc;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.HandlerError;
import io.domainbus.Registration;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.support.Checks;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Dead letters in a table. Each read decodes the stored bytes anew, so a letter heals when the codec does. */
final class JdbcDeadLetterQueue implements DurableDeadLetterQueue {
    private static final String INSERT = """
            INSERT INTO {prefix}dead_letters AS letter (
                subscription, subscription_key, aggregate_key, %s, attempted_at, attempted_nanos, retry_count,
                error_handler, error_event, error_type, error_message, error_stack_trace, retryable, headers)
            SELECT ?, ?, ?, %s, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?
            """.formatted(StoredEvent.COLUMNS, StoredEvent.PARAMETERS);

    /** The letter ahead cannot go before this one is there, so a redrive elsewhere never ends without seeing it. */
    private static final String PARK = INSERT + """
            WHERE EXISTS (SELECT 1 FROM {prefix}dead_letters
                          WHERE subscription_key = ? AND aggregate_key = ? ORDER BY id LIMIT 1{keepRow})
            ON CONFLICT (subscription_key, event_id) DO UPDATE SET retry_count = letter.retry_count
            """;

    private static final String ADD = INSERT + """
            ON CONFLICT (subscription_key, event_id)
            DO UPDATE SET
                attempted_at = excluded.attempted_at, attempted_nanos = excluded.attempted_nanos,
                retry_count = excluded.retry_count, error_handler = excluded.error_handler,
                error_event = excluded.error_event, error_type = excluded.error_type,
                error_message = excluded.error_message, error_stack_trace = excluded.error_stack_trace,
                retryable = excluded.retryable, headers = excluded.headers
            """;
    private static final String SELECT = "SELECT * FROM {prefix}dead_letters WHERE subscription_key = ? AND ";

    private final Database database;
    private final EventCodec codec;
    private final Duration lockLength;
    private final RequestTable requests;
    private final RequestSender sender;

    JdbcDeadLetterQueue(Database database, EventCodec codec, Duration requestTimeout, Duration lockLength) {
        this.database = database;
        this.codec = codec;
        this.lockLength = lockLength;
        this.requests = new RequestTable(database, requestTimeout);
        this.sender = new RequestSender(requests);
    }

    @Override
    public void add(DeadLetter letter) {
        database.write(sql -> insert(sql, ADD, letter));
    }

    @Override
    public boolean park(DeadLetter letter) {
        String subscriptionKey = StoredText.key(letter.subscription());
        String aggregateKey = StoredText.key(letter.event().aggregateId());
        return database.write(sql -> insert(sql, PARK, letter, subscriptionKey, aggregateKey)) == 1;
    }

    @Override
    public boolean remove(String subscription, UUID eventId) {
        String delete = "DELETE FROM {prefix}dead_letters WHERE subscription_key = ? AND event_id = ?";
        return database.write(sql -> sql.update(delete, StoredText.key(subscription), eventId)) > 0;
    }

    @Override
    public Optional<DeadLetter> find(String subscription, UUID eventId) {
        return database.read(
                sql -> sql.one(SELECT + "event_id = ?", this::read, StoredText.key(subscription), eventId));
    }

    @Override
    public List<DeadLetter> lettersOf(String subscription, String aggregateId, int limit) {
        return page(SELECT + "aggregate_key = ? ORDER BY id LIMIT ?", subscription, StoredText.key(aggregateId), limit);
    }

    @Override
    public List<DeadLetter> list(String subscription, long afterPosition, int limit) {
        return page(SELECT + "id > ? ORDER BY id LIMIT ?", subscription, afterPosition, limit);
    }

    @Override
    public List<Backlog> backlogs(String subscription) {
        return database.read(
                sql -> sql.list("""
                SELECT letter.*, backlog.size
                FROM (SELECT min(id) AS id, count(*) AS size FROM {prefix}dead_letters
                      WHERE subscription_key = ? GROUP BY aggregate_key) AS backlog
                JOIN {prefix}dead_letters AS letter ON letter.id = backlog.id
                ORDER BY letter.id
                """, row -> new Backlog(read(row), row.getLong("size")), StoredText.key(subscription)));
    }

    @Override
    public Map<String, Long> countsBySubscription() {
        Map<String, Long> counts = new TreeMap<>();
        database.read(sql -> sql.list(
                        "SELECT subscription, count(*) AS size FROM {prefix}dead_letters GROUP BY subscription",
                        row -> Map.entry(Sql.text(row, "subscription"), row.getLong("size"))))
                .forEach(count -> counts.put(count.getKey(), count.getValue()));
        return Collections.unmodifiableMap(counts);
    }

    @Override
    public CompletionStage<Void> askOwner(Request request) {
        return sender.ask(Checks.notNull(request, "request"));
    }

    @Override
    public Registration serve(Owner owner) {
        return new RequestServer(requests, Checks.notNull(owner, "owner"));
    }

    @Override
    public Locks locks(String subscription) {
        return new LetterLocks(database, Checks.notNull(subscription, "subscription"), lockLength);
    }

    private List<DeadLetter> page(String query, String subscription, Object filter, int limit) {
        Checks.atLeast(0, limit, "limit");
        return database.read(sql -> sql.list(query, this::read, StoredText.key(subscription), filter, limit));
    }

    private int insert(Sql sql, String statement, DeadLetter letter, Object... more) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>();
        values.add(letter.subscription());
        values.add(StoredText.key(letter.subscription()));
        values.add(StoredText.key(letter.event().aggregateId()));
        StoredEvent.addValues(codec, letter.event(), values);
        Instant time = letter.attemptedAt();
        values.add(time.getEpochSecond());
        values.add(time.getNano());
        values.add(letter.retryCount());
        letter.error()
                .ifPresentOrElse(
                        error -> values.addAll(List.of(
                                error.handlerName(),
                                error.eventName(),
                                error.type(),
                                error.message(),
                                error.stackTrace())),
                        () -> values.addAll(Collections.nCopies(5, null)));
        values.add(letter.retryable() ? 1 : 0);
        values.add(StoredHeaders.write(letter.headers()));
        Collections.addAll(values, more);
        return sql.update(statement, values.toArray());
    }

    private DeadLetter read(ResultSet row) throws SQLException {
        DomainEvent event = StoredEvent.read(row).decode(codec);
        String errorType = Sql.textOrNull(row, "error_type");
        Optional<HandlerError> error = errorType == null
                ? Optional.empty()
                : Optional.of(new HandlerError(
                        Sql.text(row, "error_handler"),
                        Sql.text(row, "error_event"),
                        event.eventId(),
                        errorType,
                        Sql.text(row, "error_message"),
                        Sql.text(row, "error_stack_trace")));
        boolean wasRetried = error.isEmpty() || row.getInt("retry_count") > 0;
        return new DeadLetter(
                Sql.text(row, "subscription"),
                event,
                error,
                Instant.ofEpochSecond(row.getLong("attempted_at"), row.getInt("attempted_nanos")),
                row.getInt("retry_count"),
                row.getLong("id"),
                row.getObject("retryable") != null ? row.getInt("retryable") != 0 : wasRetried,
                StoredHeaders.read(Sql.text(row, "headers")));
    }
}
