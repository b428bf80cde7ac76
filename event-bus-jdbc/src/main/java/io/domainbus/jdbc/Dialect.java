package io.domainbus.jdbc;

import io.domainbus.jdbc.dialect.SqlDialect;
import java.util.Locale;

/** The databases that the stores run on. {@link JdbcStores} finds out by itself which one it is given. */
public enum Dialect {
    /** SQLite 3.43 or later, in a file. */
    SQLITE,

    /** PostgreSQL 13 or later. */
    POSTGRESQL;

    static Dialect of(String product) {
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "SQLite" -> SQLITE;
            default -> throw new IllegalArgumentException("The stores run on SQLite and PostgreSQL, not on " + product);
        };
    }

    SqlDialect sql() {
        return new SqlDialect(name().toLowerCase(Locale.ROOT));
    }
}
