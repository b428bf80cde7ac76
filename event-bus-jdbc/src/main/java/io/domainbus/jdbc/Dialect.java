package io.domainbus.jdbc;

import io.domainbus.jdbc.dialect.SqlDialect;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Locale;

/**
 * The databases that the stores run on. {@link JdbcStores} finds out by itself which one it is given.
 *
 * <p>On each of them names and ids are compared exactly, and stored times do not depend on a session's time zone. The
 * stores repeat their own statements after a deadlock or a serialization failure. A transaction of the application that
 * meets one fails.
 */
public enum Dialect {
    /** SQLite in a file. Its SQL needs version 3.43. */
    SQLITE,

    /**
     * PostgreSQL. Its SQL needs version 13, and is tested on 15.
     *
     * <p>The stores keep no session state, and use neither {@code LISTEN} nor advisory locks.
     */
    POSTGRESQL,

    /** H2, in memory or in a file. */
    H2,

    /**
     * MariaDB 10.11, through its own driver or MySQL's.
     *
     * <p>The stores' own writes run at {@code READ COMMITTED}, so they lock no gaps that a publisher would wait for.
     */
    MARIADB;

    static Dialect of(DatabaseMetaData database) throws SQLException {
        // MySQL's driver calls every server MySQL.
        String product = database.getDatabaseProductVersion().contains("MariaDB")
                ? "MariaDB"
                : database.getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "SQLite" -> SQLITE;
            case "H2" -> H2;
            case "MariaDB" -> MARIADB;
            default ->
                throw new IllegalArgumentException(
                        "The stores run on PostgreSQL, MariaDB, SQLite and H2, not on " + product);
        };
    }

    SqlDialect sql() {
        return new SqlDialect(name().toLowerCase(Locale.ROOT));
    }
}
