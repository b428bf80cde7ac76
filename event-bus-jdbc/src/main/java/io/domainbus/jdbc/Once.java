package io.domainbus.jdbc;

import io.domainbus.BatchHandler;
import io.domainbus.DomainEvent;
import io.domainbus.Registration;
import io.domainbus.SubscriptionOptions;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Grant;
import io.domainbus.jdbc.tx.Lifelines;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.spi.Tenure;
import io.domainbus.spi.Tenures;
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
    /** Runs it in a transaction of its own. */
    <E extends DomainEvent> void handle(List<E> events, Tx.BatchHandler<E> handler) throws Exception {
        Transaction.run(
                database, outbox, tx -> markAndHandle(tx.unguarded(), events, fresh -> handler.handle(fresh, tx)));
        marks.sweepIfDue();
    }

    /**
     * Runs it in a transaction that someone else commits. An error that the handler has caught may have ended that, and the commit
     * would not tell, so this looks whether the marks are still there.
     */
    void handleIn(Sql joined, List<DomainEvent> events, BatchHandler<DomainEvent> handler) throws Exception {
        Set<UUID> marked = markAndHandle(joined, events, handler);
        if (!marks.among(joined, name(), marked).equals(marked)) {
            throw new SQLException("The database has rolled the transaction back after an earlier error");
        }
        marks.sweepIfDue();
    }

    /** Returns the events that it has marked. */
    private <E extends DomainEvent> Set<UUID> markAndHandle(Sql sql, List<E> events, BatchHandler<E> handler)
            throws Exception {
        sql.limitSilence(Database.BRIEF);
        ProcessedMarks.Claimed claimed =
                sql.opening(first -> marks.claim(first, name(), notMarkedFormerly(first, events)));
        Set<UUID> unseen = new HashSet<>(claimed.eventIds());
        List<E> fresh =
                events.stream().filter(event -> unseen.remove(event.eventId())).toList();
        if (!fresh.isEmpty()) {
            requireSameHistory(sql, claimed.incarnation());
            limitStatements(sql);
            Registration watched = lifelines.watch(sql.connection(), claimed.transactionId());
            try (watched) {
                handler.handle(fresh);
            }
        }
        TimedAttempt.secureCurrent();
        return claimed.eventIds();
    }

    private String name() {
        return options.name().orElseThrow();
    }

    private void requireSameHistory(Sql sql, long incarnation) throws SQLException {
        for (Tenure tenure : Tenures.CURRENT.get()) {
            if (tenure instanceof Grant grant && grant.database().equals(database)) {
                grant.requireSameHistory(sql, incarnation);
            }
        }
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
