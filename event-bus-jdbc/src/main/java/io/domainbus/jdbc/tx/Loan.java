package io.domainbus.jdbc.tx;

import io.domainbus.Registration;
import io.domainbus.core.support.HeapSpikes;
import io.domainbus.jdbc.dialect.SqlDialect;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A borrowed connection. Closing rolls back what was not committed, and never fails work that was. */
final class Loan implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Loan.class);

    private static final long HEAP_PAUSE_NANOS = 50_000_000;

    /** The wait for room has an end, since the heap may be held by whoever waits for this loan. */
    private static final int MOST_PAUSES_FOR_ROOM = 200;

    private final Connection connection;
    private final SqlDialect dialect;
    private final Sql sql;
    private boolean flippedAutoCommit;
    private int formerTimeout = -1;
    private boolean uncommitted;
    private boolean writes;
    private boolean ranOutOfHeap;
    private @Nullable RollbackGuard guard;

    Loan(Connection connection, UnaryOperator<String> expand, SqlDialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
        sql = new Sql(connection, expand, this);
    }

    /** A full heap may stop the driver in the middle of a message, so the connection is then ended and not used again. */
    void failedWith(Throwable failure) {
        ranOutOfHeap = failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError;
    }

    Sql forSingleStatements(boolean writes) throws SQLException {
        this.writes = writes;
        limitSilence(Database.BRIEF);
        setAutoCommit(true);
        return sql;
    }

    Sql begin(Turnstile turnstile, Duration silence) throws SQLException {
        limitSilence(Database.BRIEF);
        uncommitted = true;
        Registration entered = turnstile.enter();
        try (entered) {
            setAutoCommit(false);
            if (dialect.has("begin")) {
                sql.script("{begin}");
            }
        }
        limitSilence(silence);
        return sql;
    }

    /** Runs one statement. One that commits by itself is a transaction of our own. */
    <T> T run(Conflicts.Attempt<T> statement) throws SQLException {
        return uncommitted
                ? statement.run()
                : Conflicts.outlast(dialect, () -> {
                    if (writes) {
                        useOwnIsolation();
                    }
                    return statement.run();
                });
    }

    void useOwnIsolation() throws SQLException {
        if (dialect.has("ownIsolation")) {
            sql.script("{ownIsolation}");
        }
    }

    <T> T opening(Database.Work<T, SQLException> work) throws SQLException {
        return Conflicts.outlast(dialect, "races", () -> {
            try {
                return work.run(sql);
            } catch (SQLException failure) {
                if (dialect.lists("races", failure)) {
                    rollback();
                }
                throw failure;
            }
        });
    }

    /** Returns the connection for the application's own statements. */
    Connection guarded() {
        if (!RollbackGuard.isNeededBy(dialect)) {
            return connection;
        }
        guard = new RollbackGuard(connection, dialect);
        return guard.connection();
    }

    void commit() throws SQLException {
        if (guard != null) {
            guard.checkNotRolledBack();
        }
        limitSilence(Database.BRIEF);
        if (dialect.has("checkedCommit")) {
            try (PreparedStatement checked = sql.prepare("{checkedCommit}")) {
                checked.execute();
            }
        }
        if (dialect.has("commit")) {
            sql.script("{commit}");
        } else {
            connection.commit();
        }
        uncommitted = false;
    }

    private void rollback() throws SQLException {
        limitSilence(Database.BRIEF);
        if (dialect.has("rollback")) {
            sql.script("{rollback}");
        } else {
            connection.rollback();
        }
    }

    void limitSilence(Duration limit) throws SQLException {
        formerTimeout = formerTimeout < 0 ? connection.getNetworkTimeout() : formerTimeout;
        if (formerTimeout == 0) {
            connection.setNetworkTimeout(Runnable::run, (int) Math.min(Integer.MAX_VALUE, limit.toMillis()));
        }
    }

    private void setAutoCommit(boolean wanted) throws SQLException {
        if (connection.getAutoCommit() != wanted) {
            flippedAutoCommit = true;
            connection.setAutoCommit(wanted);
        }
    }

    /**
     * It outlasts a full heap, since a transaction that is left open would keep its locks for good. A driver that runs out of
     * heap in {@code abort} may count as closed with its socket open, so that call waits for room.
     */
    @Override
    public void close() {
        for (int pauses = 0; ; pauses++) {
            try {
                if (ranOutOfHeap && pauses < MOST_PAUSES_FOR_ROOM) {
                    HeapSpikes.requireRoom();
                }
                giveBack();
                return;
            } catch (OutOfMemoryError full) {
                ranOutOfHeap = true;
                LockSupport.parkNanos(HEAP_PAUSE_NANOS);
            }
        }
    }

    private void giveBack() {
        try {
            if (ranOutOfHeap) {
                connection.abort(Runnable::run);
            }
            restore();
        } catch (SQLException | RuntimeException | LinkageError broken) {
            log.debug("A connection broke before it was given back", broken);
        }
        try {
            connection.close();
        } catch (SQLException broken) {
            log.debug("A connection broke as it was given back", broken);
        }
    }

    private void restore() throws SQLException {
        if (uncommitted) {
            rollback();
            uncommitted = false;
        }
        if (flippedAutoCommit) {
            connection.setAutoCommit(!connection.getAutoCommit());
            flippedAutoCommit = false;
        }
        if (formerTimeout == 0) {
            connection.setNetworkTimeout(Runnable::run, 0);
        }
    }
}
