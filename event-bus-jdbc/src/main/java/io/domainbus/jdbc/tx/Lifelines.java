package io.domainbus.jdbc.tx;

import io.domainbus.Registration;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Ends the wait of a handler whose transaction the server has ended without a word, as after a fail-over. A limit on silence
 * could not tell that from a slow query, so this asks the server, on another connection.
 */
public final class Lifelines {
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(5);

    private final Database database;
    private final Set<Lifeline> open = ConcurrentHashMap.newKeySet();
    private final Loop loop = new Loop("lifelines", "check on handlers' transactions", this::step);
    private volatile boolean watching;

    public Lifelines(Database database) {
        this.database = database;
    }

    /** Watches a transaction, if it has an id, until the result is closed. */
    public Registration watch(Connection connection, String transactionId) {
        Lifeline lifeline = new Lifeline(connection, transactionId);
        if (!transactionId.isEmpty()) {
            open.add(lifeline);
            if (!watching) {
                loop.wake();
            }
        }
        return lifeline;
    }

    private long step() {
        watching = false;
        if (open.isEmpty()) {
            return Loop.DONE;
        }
        watching = true;
        for (Lifeline each : open) {
            if (System.nanoTime() - each.since >= PATIENCE) {
                database.read(sql -> sql.exists("{transactionIsOpen}", each.transactionId) || each.abort());
            }
        }
        return PATIENCE;
    }

    private final class Lifeline implements Registration {
        final Connection connection;
        final String transactionId;
        final long since = System.nanoTime();

        Lifeline(Connection connection, String transactionId) {
            this.connection = connection;
            this.transactionId = transactionId;
        }

        /** Under the monitor, so that a connection is never aborted after it has been given back. */
        synchronized boolean abort() throws SQLException {
            if (open.remove(this)) {
                connection.abort(Runnable::run);
            }
            return true;
        }

        @Override
        public synchronized void close() {
            open.remove(this);
        }
    }
}
