package io.domainbus.jdbc.tx;

import io.domainbus.Registration;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Borrows a connection for each piece of work, and gives it back as it was. Safe to use from any thread.
 *
 * <p>SQLite has one writer at a time, and those that wait for it sleep and retry in no order. So this object's writers first
 * take turns at a fair lock, and a busy application cannot starve the relay or its lease. The one whose turn it is then meets
 * other processes at the {@link Turnstile}.
 */
public final class Database {
    /** How long the server may stay silent on a statement of our own, or on a commit. */
    public static final Duration BRIEF = Duration.ofSeconds(20);

    /** The same for statements that may take long: the application's, and migrations. */
    public static final Duration PATIENT = Duration.ofHours(1);

    private static final int TURN_SECONDS = 30;
    private static final int MOST_TEMPLATES = 1_000;

    private final DataSource source;
    private final Tables tables;
    private final Failing failing;
    private final boolean hasOneWriter;
    private final Turnstile turnstile;
    private final Map<String, String> expanded = new ConcurrentHashMap<>();
    private final ReentrantLock writerTurn = new ReentrantLock(true);

    /** Makes the exception that users know the stores by. */
    @FunctionalInterface
    public interface Failing {
        RuntimeException of(String message, @Nullable Throwable cause);
    }

    @FunctionalInterface
    public interface Work<T extends @Nullable Object, X extends Exception> {
        T run(Sql sql) throws X;
    }

    public Database(DataSource source, Tables tables, Failing failing) {
        this.source = source;
        this.tables = tables;
        this.failing = failing;
        hasOneWriter = has("file");
        refuseUnfit();
        turnstile = hasOneWriter ? Turnstile.beside(file()) : Turnstile.NONE;
    }

    public Tables tables() {
        return tables;
    }

    /** Returns whether the dialect has a fragment. */
    public boolean has(String fragment) {
        return tables.dialect().has(fragment);
    }

    public RuntimeException failure(String message, @Nullable Throwable cause) {
        return failing.of(message, cause);
    }

    /** Returns statements on a connection that someone else manages. */
    public Sql on(Connection connection) {
        return new Sql(connection, this::expand);
    }

    /** Fails if a statement on a connection that is not {@link Sql#guarded} would commit by itself, despite what it says. */
    public void checkOpen(Connection connection) throws SQLException {
        if (hasOneWriter) {
            RollbackGuard.checkOpen(connection, null);
        }
    }

    /** Runs queries of our own in auto-commit mode. */
    public <T extends @Nullable Object> T read(Work<T, SQLException> work) {
        return singly(false, work);
    }

    /** As {@link #read}, for statements that write. Each commits by itself, so a frozen process holds no lock. */
    public <T extends @Nullable Object> T write(Work<T, SQLException> work) {
        Registration turn = takeTurn();
        try (turn) {
            return singly(true, sql -> {
                Registration entered = turnstile.enter();
                try (entered) {
                    return work.run(sql);
                }
            });
        }
    }

    /** As {@link #write}, for work that inserts a row if it finds none. It is repeated if another was quicker. */
    public <T extends @Nullable Object> T upsert(Work<T, SQLException> work) {
        return write(sql -> Conflicts.outlast(tables.dialect(), "duplicateKey", () -> work.run(sql)));
    }

    /** As {@link #write}, in one transaction. */
    public <T extends @Nullable Object> T atomically(Work<T, SQLException> work) {
        try {
            return ownTransaction(work);
        } catch (SQLException failure) {
            throw failure("The database failed", failure);
        }
    }

    /** As {@link #atomically}, and passes the failure on. The work is repeated if it loses a race. */
    public <T extends @Nullable Object> T ownTransaction(Work<T, SQLException> work) throws SQLException {
        return Conflicts.outlast(tables.dialect(), () -> transaction(true, BRIEF, work));
    }

    /**
     * Runs the work in a transaction, which commits if it returns. What it throws is passed on as it is. A server that stays
     * silent for so long fails a statement, unless the connection has a limit of its own.
     */
    public <T extends @Nullable Object, X extends Exception> T transaction(Duration silence, Work<T, X> work)
            throws X, SQLException {
        return transaction(false, silence, work);
    }

    private <T extends @Nullable Object, X extends Exception> T transaction(
            boolean own, Duration silence, Work<T, X> work) throws X, SQLException {
        Registration turn = takeTurn();
        try (turn;
                Loan loan = borrow()) {
            try {
                Sql sql = loan.begin(turnstile, silence);
                if (own) {
                    loan.useOwnIsolation();
                }
                T result = work.run(sql);
                loan.commit();
                return result;
            } catch (Throwable failure) {
                loan.failedWith(failure);
                throw failure;
            }
        }
    }

    private <T extends @Nullable Object> T singly(boolean writes, Work<T, SQLException> work) {
        try (Loan loan = borrow()) {
            try {
                return work.run(loan.forSingleStatements(writes));
            } catch (Throwable failure) {
                loan.failedWith(failure);
                throw failure;
            }
        } catch (SQLException failure) {
            throw failure("The database failed", failure);
        }
    }

    private Loan borrow() throws SQLException {
        return new Loan(source.getConnection(), this::expand, tables.dialect());
    }

    private String expand(String template) {
        if (expanded.size() > MOST_TEMPLATES) { // statements over lists come in many lengths
            expanded.clear();
        }
        return expanded.computeIfAbsent(template, tables::expand);
    }

    private String file() {
        return read(sql -> sql.one("{file}", row -> row.getString(1))).orElseThrow();
    }

    private void refuseUnfit() {
        List<String> reasons = has("unfit") ? read(sql -> sql.list("{unfit}", row -> row.getString(1))) : List.of();
        if (!reasons.isEmpty()) {
            throw new IllegalArgumentException(String.join("\n", reasons));
        }
    }

    private Registration takeTurn() {
        if (!hasOneWriter) {
            return () -> {};
        }
        if (writerTurn.isHeldByCurrentThread()) {
            throw new IllegalStateException(
                    "This thread is in a transaction already, and SQLite has one writer at a time. Use the open Tx.");
        }
        Registration turn = writerTurn::unlock; // made first, so that a full heap cannot leave the lock held
        try {
            if (!writerTurn.tryLock(TURN_SECONDS, TimeUnit.SECONDS)) {
                throw failure("Other transactions have kept SQLite busy for " + TURN_SECONDS + " s", null);
            }
            return turn;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw failure("Interrupted while waiting to write", interrupted);
        }
    }
}
