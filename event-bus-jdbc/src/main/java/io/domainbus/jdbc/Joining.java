package io.domainbus.jdbc;

import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.support.Checks;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;

/**
 * Finds the transaction that a publisher is to join. A pool with auto-commit off hides that none is open, and whatever was
 * written would be rolled back without a word, so this refuses each such case that can be known.
 */
record Joining(Database database, Supplier<Connection> currentConnection, Runnable wake) {
    private static final boolean HAS_SPRING =
            Joining.class.getResource("/org/springframework/jdbc/datasource/ConnectionHolder.class") != null;

    /** Looks whether what was written on a connection is still there. */
    @FunctionalInterface
    interface Witness {
        boolean isOn(Connection connection) throws SQLException;
    }

    Sql join() {
        Connection connection = current();
        try {
            if (!(HAS_SPRING && SpringTransaction.join(connection, wake))) {
                requireBound(connection);
            }
            if (connection.getAutoCommit()) {
                throw noTransaction("The connection is in auto-commit mode");
            }
            database.checkOpen(connection);
            return database.on(connection);
        } catch (SQLException failure) {
            throw new StoreException("Cannot join the transaction", failure);
        }
    }

    /** Has the joined transaction fail rather than commit without the witness. Only Spring tells of a commit beforehand. */
    void commitOnlyIf(Sql joined, Witness witness) {
        try {
            if (HAS_SPRING) {
                SpringTransaction.of(joined.connection(), wake).ifPresent(transaction -> transaction.expect(witness));
            }
        } catch (SQLException failure) {
            throw new StoreException("Cannot join the transaction", failure);
        }
    }

    static IllegalStateException noTransaction(String why) {
        return new IllegalStateException(why + ", so there is no transaction for the events to join");
    }

    /** Returns the same object for any two stand-ins of one connection. */
    static Connection behind(Connection connection) throws SQLException {
        return connection.getMetaData().getConnection().unwrap(Connection.class);
    }

    /** A supplier that gives another connection each time has no transaction, and nobody else would give them back. */
    private void requireBound(Connection connection) throws SQLException {
        Connection again = current();
        if (!again.equals(connection) && !behind(again).equals(behind(connection))) {
            try (connection;
                    again) {
                throw noTransaction("The supplier gives a new connection at each call");
            }
        }
    }

    private Connection current() {
        return Checks.notNull(currentConnection.get(), "The current connection");
    }
}
