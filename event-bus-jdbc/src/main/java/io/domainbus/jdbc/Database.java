package io.domainbus.jdbc;

import io.domainbus.Registration;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Borrows a connection for each piece of work, and gives it back as it was. Safe to use from any thread.
 *
 * <p>SQLite has one writer at a time, and those that wait for it sleep and retry in no order. So this object's writers
 * first take turns at a fair lock, and a busy application cannot starve the relay or its lease. The one whose turn it
 * is then meets other processes at the {@link Turnstile}.
 */
final class Database {
    private static final Logger log = LoggerFactory.getLogger(Database.class);
    private static final int PATIENCE_SECONDS = 30;

    private final DataSource source;
    private final Dialect dialect;
    private final Turnstile turnstile;
    private final String prefix;
    private final Map<String, String> expanded = new ConcurrentHashMap<>();
    private final ReentrantLock writerTurn = new ReentrantLock(true);

    Database(DataSource source, String prefix) {
        this.source = source;
        this.prefix = prefix;
        try (Connection connection = source.getConnection()) {
            this.dialect = Dialect.of(connection);
            this.turnstile = dialect.turnstile(connection);
        } catch (SQLException failure) {
            throw new StoreException("Cannot connect to the database", failure);
        }
    }

    Dialect dialect() {
        return dialect;
    }

    String prefix() {
        return prefix;
    }

    /** Returns statements on a connection that someone else manages. */
    Sql on(Connection connection) {
        return new Sql(connection, this::expand);
    }

    /** Runs queries in auto-commit mode. A server that stays silent for 30 s fails the call. */
    <T extends @Nullable Object> T read(Work<T, SQLException> work) {
        try (Loan loan = new Loan(source.getConnection())) {
            return work.run(on(loan.forShortStatements()));
        } catch (SQLException failure) {
            throw new StoreException("The database failed", failure);
        }
    }

    /** As {@link #read}, for statements that write. Each commits by itself, so a frozen process holds no lock. */
    <T extends @Nullable Object> T write(Work<T, SQLException> work) {
        Registration turn = takeTurn();
        try (turn) {
            return read(sql -> {
                Registration entered = turnstile.enter();
                try (entered) {
                    return work.run(sql);
                }
            });
        }
    }

    /** Runs the work in a transaction, which commits if it returns. What it throws is passed on as it is. */
    <T extends @Nullable Object, X extends Exception> T transaction(Work<T, X> work) throws X, SQLException {
        return transaction(work, false);
    }

    /** As {@link #transaction}, for statements of our own. A server that stays silent for 30 s fails the call. */
    <T extends @Nullable Object, X extends Exception> T shortTransaction(Work<T, X> work) throws X, SQLException {
        return transaction(work, true);
    }

    private <T extends @Nullable Object, X extends Exception> T transaction(Work<T, X> work, boolean isShort)
            throws X, SQLException {
        Registration turn = takeTurn();
        try (turn;
                Loan loan = new Loan(source.getConnection())) {
            if (isShort) {
                loan.limitSilence();
            }
            T result = work.run(on(loan.begin()));
            loan.commit();
            return result;
        }
    }

    private String expand(String template) {
        return expanded.computeIfAbsent(template, text -> dialect.expand(text, prefix));
    }

    private Registration takeTurn() {
        if (dialect != Dialect.SQLITE) {
            return () -> {};
        }
        if (writerTurn.isHeldByCurrentThread()) {
            throw new IllegalStateException(
                    "This thread is in a transaction already, and SQLite has one writer at a time. Use the open Tx.");
        }
        try {
            if (!writerTurn.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                throw new StoreException("Other transactions have kept SQLite busy for " + PATIENCE_SECONDS + " s");
            }
            return writerTurn::unlock;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new StoreException("Interrupted while waiting to write", interrupted);
        }
    }

    @FunctionalInterface
    interface Work<T extends @Nullable Object, X extends Exception> {
        T run(Sql sql) throws X;
    }

    /** A borrowed connection. Closing rolls back what was not committed, and never fails work that was. */
    private final class Loan implements AutoCloseable {
        private final Connection connection;
        private boolean flippedAutoCommit;
        private int formerTimeout = -1;
        private boolean uncommitted;

        Loan(Connection connection) {
            this.connection = connection;
        }

        Connection forShortStatements() throws SQLException {
            limitSilence();
            return withAutoCommit(true);
        }

        void limitSilence() throws SQLException {
            formerTimeout = connection.getNetworkTimeout();
            if (formerTimeout == 0) {
                connection.setNetworkTimeout(Runnable::run, PATIENCE_SECONDS * 1000);
            }
        }

        Connection begin() throws SQLException {
            uncommitted = true;
            Registration entered = turnstile.enter();
            try (entered) {
                dialect.begin(withAutoCommit(false));
            }
            return connection;
        }

        void commit() throws SQLException {
            dialect.commit(connection);
            uncommitted = false;
        }

        private Connection withAutoCommit(boolean wanted) throws SQLException {
            if (connection.getAutoCommit() != wanted) {
                flippedAutoCommit = true;
                connection.setAutoCommit(wanted);
            }
            return connection;
        }

        @Override
        public void close() {
            try (connection) {
                if (uncommitted) {
                    dialect.rollback(connection);
                }
                if (flippedAutoCommit) {
                    connection.setAutoCommit(!connection.getAutoCommit());
                }
                if (formerTimeout == 0) {
                    connection.setNetworkTimeout(Runnable::run, 0);
                }
            } catch (SQLException broken) {
                log.debug("A connection broke before it was given back", broken);
            }
        }
    }
}
