package io.domainbus.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The databases that the stores run on. {@link JdbcStores} finds out by itself which one it is given. */
public enum Dialect {
    /** SQLite 3.43 or later, in a file. */
    SQLITE(
            "INTEGER PRIMARY KEY AUTOINCREMENT",
            "TEXT",
            "BLOB",
            "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
            "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?") {
        // The driver believes that a transaction is open whenever auto-commit is off. So each step leaves one open,
        // and between ours it is a deferred one, which holds no lock whatever mode the driver is set to.

        /** Takes the write lock now: a transaction that has read already could not wait for it. */
        @Override
        void begin(Connection connection) throws SQLException {
            execute(connection, "COMMIT; BEGIN IMMEDIATE");
        }

        @Override
        void commit(Connection connection) throws SQLException {
            execute(connection, "COMMIT; BEGIN");
        }

        @Override
        void rollback(Connection connection) throws SQLException {
            // The savepoint opens a transaction if an error has ended ours.
            execute(connection, "SAVEPOINT ending; ROLLBACK; BEGIN");
        }
    },

    /** PostgreSQL 13 or later. */
    POSTGRESQL(
            "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
            "UUID",
            "BYTEA",
            "CAST(date_part('epoch', statement_timestamp()) * 1000 AS BIGINT)",
            "SELECT 1 WHERE to_regclass(?) IS NOT NULL") {
        @Override
        void begin(Connection connection) {}

        /** After a caught error a bare commit would return normally, having saved nothing; the SELECT fails instead. */
        @Override
        void commit(Connection connection) throws SQLException {
            try (PreparedStatement checked = connection.prepareStatement("SELECT 1; COMMIT")) {
                checked.execute();
            }
            connection.commit();
        }

        @Override
        void rollback(Connection connection) throws SQLException {
            connection.rollback();
        }
    };

    private final String id;
    private final String uuid;
    private final String bytes;
    private final String now;
    private final String tableExists;

    Dialect(String id, String uuid, String bytes, String now, String tableExists) {
        this.id = id;
        this.uuid = uuid;
        this.bytes = bytes;
        this.now = now;
        this.tableExists = tableExists;
    }

    static Dialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "SQLite" -> SQLITE;
            default -> throw new IllegalArgumentException("The stores run on SQLite and PostgreSQL, not on " + product);
        };
    }

    /** Returns where this database's writers take turns. Refuses an SQLite database that has no file. */
    Turnstile turnstile(Connection connection) throws SQLException {
        return this == SQLITE ? Turnstile.beside(sqliteFile(connection)) : Turnstile.NONE;
    }

    /** Returns a connection that refuses statements once an error has ended its transaction, as PostgreSQL's all do. */
    Connection guard(Connection connection) {
        return this == SQLITE ? RollbackGuard.around(connection) : connection;
    }

    /** Fails if a statement on a connection without a {@link #guard} would commit by itself, despite what it says. */
    void checkOpen(Connection connection) throws SQLException {
        if (this == SQLITE) {
            RollbackGuard.checkOpen(connection, null);
        }
    }

    /** Fills in the table prefix, the column types, and {@code {now}}: the database's clock in epoch milliseconds. */
    String expand(String template, String prefix) {
        return template.replace("{prefix}", prefix)
                .replace("{id}", id)
                .replace("{uuid}", uuid)
                .replace("{bytes}", bytes)
                .replace("{bytewise}", this == SQLITE ? "BINARY" : "\"C\"")
                .replace("{clustered}", this == SQLITE ? " WITHOUT ROWID" : "")
                .replace("{keepRow}", this == SQLITE ? "" : " FOR KEY SHARE")
                .replace("{now}", now);
    }

    /** Returns a query that has a row if the table named by its parameter exists. */
    String tableExists() {
        return tableExists;
    }

    abstract void begin(Connection connection) throws SQLException;

    abstract void commit(Connection connection) throws SQLException;

    abstract void rollback(Connection connection) throws SQLException;

    /** Runs statements that have neither parameters nor results. */
    static void execute(Connection connection, String statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(statements);
        }
    }

    private static String sqliteFile(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet main = statement.executeQuery("PRAGMA database_list")) {
            String file = main.next() ? main.getString("file") : "";
            if (file.isEmpty()) {
                throw new IllegalArgumentException(
                        "An in-memory SQLite database ends with its connection, and would lose every event. Use a file.");
            }
            return file;
        }
    }
}
