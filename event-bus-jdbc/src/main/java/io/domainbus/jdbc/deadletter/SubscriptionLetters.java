package io.domainbus.jdbc.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.Registration;
import io.domainbus.StalledAggregate;
import io.domainbus.SubscriptionOptions;
import io.domainbus.jdbc.log.Instances;
import io.domainbus.jdbc.log.SubscriptionTable;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.jdbc.tx.StoredText;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.EventNames;
import io.domainbus.spi.SharedLetters;
import io.domainbus.spi.Tenure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One subscription's letters, as one instance works on them. */
final class SubscriptionLetters implements SharedLetters {
    /** The first letters of so many of a subscription's aggregates, each with how many it has and when they are due. */
    static final String FIRST_LETTERS = """
            SELECT letter.*, backlog.letters, backlog.next_due FROM {prefix}dead_letters AS letter JOIN (
                SELECT min(id) AS first_id, count(*) AS letters, min(due_at) AS next_due FROM {prefix}dead_letters
                WHERE subscription_key = ? GROUP BY aggregate_key ORDER BY first_id LIMIT ?) AS backlog ON first_id = letter.id
            ORDER BY letter.id""";

    private static final String OF_AGGREGATE = " WHERE subscription_key = ? AND aggregate_key = ?";

    private final Database database;
    private final LetterRows rows;
    private final SubscriptionOptions options;
    private final String name;
    private final String key;
    private final String process;
    private final Claims claims;
    private final Registration watched;

    SubscriptionLetters(
            Database database,
            LetterRows rows,
            SubscriptionOptions options,
            String process,
            Claims claims,
            Registration watched) {
        this.database = database;
        this.rows = rows;
        this.options = options;
        this.process = process;
        this.claims = claims;
        this.watched = watched;
        name = options.name().orElseThrow();
        key = StoredText.key(name);
    }

    @Override
    public void inherit() {
        options.formerNames().forEach(former -> new SubscriptionTable(database).inheritLetters(former, name));
    }

    @Override
    public void add(DeadLetter letter, @Nullable Envelope envelope, @Nullable Tenure tenure, @Nullable Duration dueIn) {
        rows.add(letter, envelope, tenure, dueIn);
    }

    @Override
    public boolean park(DeadLetter letter, @Nullable Envelope envelope, @Nullable Tenure tenure) {
        return rows.park(letter, envelope, tenure);
    }

    @Override
    public boolean has(String aggregateId) {
        return database.read(sql -> sql.exists(
                "SELECT 1 FROM {prefix}dead_letters" + OF_AGGREGATE + " LIMIT 1", key, StoredText.key(aggregateId)));
    }

    @Override
    public List<String> aggregates(@Nullable String after, int limit) {
        return database.read(sql -> sql.list(
                """
                {byIndex}SELECT min(aggregate_id) AS aggregate FROM {prefix}dead_letters WHERE subscription_key = ? AND aggregate_key > ?
                GROUP BY aggregate_key ORDER BY aggregate_key LIMIT ?
                """, row -> Sql.text(row, "aggregate"), key, after == null ? "" : StoredText.key(after), limit));
    }

    @Override
    public List<StalledAggregate> stalled(int limit) {
        return limit == 0 ? List.of() : database.read(sql -> sql.list(FIRST_LETTERS, this::stall, key, limit));
    }

    private StalledAggregate stall(ResultSet row) throws SQLException {
        DeadLetter first = rows.read(row);
        return new StalledAggregate(
                first.event(),
                StalledAggregate.State.DEAD_LETTERED,
                first.attemptedAt(),
                first.attempts(),
                first.error(),
                Sql.numberIfAny(row, "next_due").stream()
                        .mapToObj(Instant::ofEpochMilli)
                        .findAny(),
                row.getLong("letters") - 1);
    }

    /** Letters that are due together often belong to one aggregate, as after a redrive in SQL, so it reads more than it needs. */
    @Override
    public List<String> due(int limit) {
        return database.read(sql -> sql.list("""
                        SELECT aggregate_id FROM {prefix}dead_letters
                        WHERE subscription_key = ? AND due_at <= {now} AND claimed_until <= {now} ORDER BY subscription_key, due_at LIMIT ?
                        """, row -> Sql.text(row, "aggregate_id"), key, 8 * limit)).stream()
                .distinct()
                .limit(limit)
                .toList();
    }

    @Override
    public void hurry() {
        database.write(sql -> sql.update(
                "UPDATE {prefix}dead_letters SET due_at = {now} WHERE subscription_key = ? AND due_at > {now}", key));
    }

    @Override
    public void leaveDue(DeadLetter letter) {
        database.write(sql -> sql.update(
                "UPDATE {prefix}dead_letters SET due_at = {now}" + OF_AGGREGATE + " AND (id = ? OR due_at <= {now})",
                key,
                StoredText.key(letter.event().aggregateId()),
                letter.position()));
    }

    @Override
    public Optional<DeadLetter> first(String aggregateId, boolean mustBeDue) {
        String aggregate = StoredText.key(aggregateId);
        String ofAggregate = "{byIndex}" + LetterRows.SELECT + "aggregate_key = ? AND ";
        String inOrder = "stream = (SELECT stream FROM {prefix}dead_letters" + OF_AGGREGATE
                + " ORDER BY id LIMIT 1) ORDER BY stream_position, id LIMIT 1";
        List<DeadLetter> found = mustBeDue
                ? rows.list(ofAggregate + "due_at <= {now} ORDER BY id LIMIT 1", key, aggregate)
                : rows.list(ofAggregate + inOrder, key, aggregate, key, aggregate);
        return found.stream().findFirst();
    }

    @Override
    public boolean isTakenElsewhere(DeadLetter letter) {
        String eventName = EventNames.of(letter.event());
        return new Instances(database)
                .liveDeclarationsOf(name).stream()
                        .anyMatch(other -> !other.instance().startsWith(process)
                                && other.takes().contains(eventName));
    }

    @Override
    public boolean claim(DeadLetter letter) {
        return claims.take(letter);
    }

    @Override
    public Tenure tenureOf(DeadLetter letter) {
        return new ClaimedLetter(database, key, letter.event().eventId());
    }

    @Override
    public boolean holdsClaim(String aggregateId) {
        return claims.holds(aggregateId);
    }

    @Override
    public void release(String aggregateId) {
        claims.release(aggregateId);
    }

    /** Whoever has claimed it by now: a handler that outlasts every claim would otherwise be repeated for ever. */
    @Override
    public boolean remove(DeadLetter letter) {
        String delete = "DELETE FROM {prefix}dead_letters WHERE id = ? AND claimed_by IS NOT NULL";
        boolean removed = database.write(sql -> sql.update(delete, letter.position())) == 1;
        if (removed) {
            claims.forget(letter.event().aggregateId());
        }
        return removed;
    }

    @Override
    public void failedAgain(DeadLetter letter, @Nullable Duration dueIn) {
        if (rows.failedAgain(letter, dueIn, claims.claimant) && !options.continuesAfterDeadLetter()) {
            database.write(sql -> sql.update(
                    "UPDATE {prefix}dead_letters SET due_at = NULL" + OF_AGGREGATE
                            + " AND due_at IS NOT NULL AND event_id <> ?",
                    key,
                    StoredText.key(letter.event().aggregateId()),
                    letter.event().eventId()));
        }
    }

    @Override
    public void close() {
        watched.close();
    }
}
