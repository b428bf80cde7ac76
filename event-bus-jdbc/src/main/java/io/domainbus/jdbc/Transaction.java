package io.domainbus.jdbc;

import io.domainbus.DomainEvent;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.support.TimedAttempt;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The {@link Tx} that users' work is given. */
final class Transaction implements Tx {
    private final Sql sql;
    private final Sql unguarded;
    private final Outbox outbox;
    private boolean published;
    private volatile boolean ended;

    private Transaction(Sql guarded, Sql unguarded, Outbox outbox) {
        this.unguarded = unguarded;
        this.sql = guarded;
        this.outbox = outbox;
    }

    /** Runs the work, commits, and wakes the relay if anything was published. Passes on what the work throws. In an attempt that has timed out, it commits nothing. */
    static <T extends @Nullable Object> T run(Database database, Outbox outbox, Body<T> work) throws Exception {
        AtomicBoolean wake = new AtomicBoolean();
        try {
            return database.transaction(Database.PATIENT, sql -> {
                Transaction tx = new Transaction(sql.guarded(), sql, outbox);
                try {
                    T result = work.run(tx);
                    TimedAttempt attempt = TimedAttempt.CURRENT.get();
                    if (attempt != null) {
                        attempt.checkNotStopped();
                    }
                    return result;
                } finally {
                    tx.ended = true;
                    wake.set(tx.published);
                }
            });
        } finally {
            // Also after a failure: a commit whose reply was lost has still happened.
            if (wake.get()) {
                outbox.wake();
            }
        }
    }

    /** Returns statements for our own use, before the work has run any. */
    Sql unguarded() {
        return unguarded;
    }

    Sql sql() {
        if (ended) {
            throw new IllegalStateException("The transaction has ended");
        }
        return sql;
    }

    @Override
    public Connection connection() {
        return sql().connection();
    }

    @Override
    public void publishAll(List<? extends DomainEvent> events) {
        outbox.append(sql(), events);
        published = true;
    }

    @FunctionalInterface
    interface Body<T extends @Nullable Object> {
        T run(Transaction tx) throws Exception;
    }
}
