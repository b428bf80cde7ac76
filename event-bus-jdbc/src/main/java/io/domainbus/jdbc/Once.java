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
import java.util.Optional;
import java.util.UUID;

/** Runs a handler in a transaction that also marks its event as processed, unless it is marked already. */
record Once(Database database, Outbox outbox, ProcessedMarks marks, Lifelines lifelines, SubscriptionOptions options) {
    <E extends DomainEvent> void handle(E event, Tx.Handler<? super E> handler) throws Exception {
        Transaction.run(database, outbox, tx -> {
            Sql sql = tx.unguarded();
            sql.limitSilence(Database.BRIEF);
            Optional<String> transaction = sql.opening(first -> claim(first, event.eventId()));
            if (transaction.isPresent()) {
                limitStatements(sql);
                Registration watched = lifelines.watch(sql.connection(), transaction.get());
                try (watched) {
                    handler.handle(event, tx);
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

    private Optional<String> claim(Sql sql, UUID eventId) throws SQLException {
        for (String former : options.formerNames()) {
            if (marks.contains(sql, former, eventId)) {
                return Optional.empty();
            }
        }
        return marks.claim(sql, options.name().orElseThrow(), eventId);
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
