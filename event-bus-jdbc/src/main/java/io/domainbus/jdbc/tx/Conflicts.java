package io.domainbus.jdbc.tx;

import io.domainbus.jdbc.dialect.SqlDialect;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Repeats work that has lost a race with another transaction, so that it ends the same at every isolation level. */
final class Conflicts {
    private static final int MOST_TRIES = 50;
    private static final long PAUSE_PER_TRY = TimeUnit.MILLISECONDS.toNanos(1);

    /** Work that leaves nothing behind if it fails. */
    @FunctionalInterface
    interface Attempt<T extends @Nullable Object> {
        T run() throws SQLException;
    }

    private Conflicts() {}

    static <T extends @Nullable Object> T outlast(SqlDialect dialect, Attempt<T> attempt) throws SQLException {
        return outlast(dialect, "conflicts", attempt);
    }

    /** Takes the failures that a fragment lists for lost races. */
    static <T extends @Nullable Object> T outlast(SqlDialect dialect, String failures, Attempt<T> attempt)
            throws SQLException {
        long start = System.nanoTime();
        for (int tries = 1; ; tries++) {
            try {
                return attempt.run();
            } catch (SQLException failure) {
                if (!dialect.lists(failures, failure)
                        || tries == MOST_TRIES
                        || System.nanoTime() - start > Database.BRIEF.toNanos()
                        || Thread.currentThread().isInterrupted()) {
                    throw failure;
                }
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(tries * PAUSE_PER_TRY));
            }
        }
    }
}
