package io.domainbus.jdbc;

import io.domainbus.DomainEvent;
import io.domainbus.Registration;
import io.domainbus.SubscriptionOptions;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Lifelines;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.support.TimedAttempt;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Runs a handler in a transaction that also marks its events as processed. Those that are marked already are left out. */
record Once(Database database, Outbox outbox, ProcessedMarks marks, Lifelines lifelines, SubscriptionOptions options) {
    <E extends DomainEvent> void handle(List<E> events, Tx.BatchHandler<E> handler) throws Exception {
        Transaction.run(database, outbox, tx -> {
            Sql sql = tx.unguarded();
            sql.limitSilence(Database.BRIEF);
            ProcessedMarks.Claimed claimed =
                    marks.claim(sql, options.name().orElseThrow(), notMarkedFormerly(sql, events));
            Set<UUID> unseen = new HashSet<>(claimed.eventIds());
            List<E> fresh = events.stream()
                    .filter(event -> unseen.remove(event.eventId()))
                    .toList();
            if (!fresh.isEmpty()) {
                limitStatements(sql);
                Registration watched = lifelines.watch(sql.connection(), claimed.transactionId());
                try (watched) {
                    handler.handle(fresh, tx);
                }
            }
            TimedAttempt attempt = TimedAttempt.CURRENT.get();
            if (attempt != null) {
                attempt.secure();
            }
            return true;
        });
        marks.sweepIfDue();
    }

    private Set<UUID> notMarkedFormerly(Sql sql, List<? extends DomainEvent> events) throws SQLException {
        Set<UUID> ids = new LinkedHashSet<>();
        events.forEach(event -> ids.add(event.eventId()));
        for (String former : options.formerNames()) {
            ids.removeAll(marks.among(sql, former, ids));
        }
        return ids;
    }

    /** A timeout interrupts the handler's thread, but only the server can end a statement. */
    private void limitStatements(Sql sql) throws SQLException {
        Optional<Duration> timeout = options.attemptTimeout();
        if (timeout.isPresent() && database.has("limitStatements")) {
            sql.exists(
                    "{limitStatements}",
                    Long.toString(Math.min(Integer.MAX_VALUE, timeout.get().toMillis() + 1)));
        }
        sql.limitSilence(timeout.map(Database.BRIEF::plus).orElse(Database.PATIENT));
    }
}
