package io.domainbus.jdbc;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A database and a way to reach it, which {@code -Ddomainbus.dialect} names. The environment names the servers. */
enum Flavour {
    SQLITE(Dialect.SQLITE),
    POSTGRESQL(Dialect.POSTGRESQL),
    H2(Dialect.H2),
    H2_MEMORY(Dialect.H2),
    MARIADB(Dialect.MARIADB),
    MARIADB_MYSQL_DRIVER(Dialect.MARIADB);

    final Dialect dialect;

    Flavour(Dialect dialect) {
        this.dialect = dialect;
    }

    @Nullable
    String server() {
        return switch (this) {
            case SQLITE, H2, H2_MEMORY -> null;
            case POSTGRESQL -> System.getenv("DOMAINBUS_POSTGRES_URL");
            case MARIADB -> System.getenv("DOMAINBUS_MARIADB_URL");
            case MARIADB_MYSQL_DRIVER -> MARIADB.server().replace("jdbc:mariadb:", "jdbc:mysql:");
        };
    }

    String url(Path folder, String name) {
        return switch (this) {
            case SQLITE -> "jdbc:sqlite:" + folder.resolve(name + ".db") + "?journal_mode=WAL&busy_timeout=30000";
            case H2 -> "jdbc:h2:async:" + folder.resolve(name) + ";WRITE_DELAY=0;MAX_COMPACT_TIME=0;LOCK_TIMEOUT=10000";
            case H2_MEMORY -> "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=10000";
            case POSTGRESQL -> server() + (server().contains("?") ? "&" : "?") + "currentSchema=" + name;
            case MARIADB, MARIADB_MYSQL_DRIVER -> server().replaceFirst("(//[^/?]*)[^?]*", "$1/" + name);
        };
    }
}
