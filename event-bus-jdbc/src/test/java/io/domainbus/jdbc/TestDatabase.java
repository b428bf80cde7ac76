package io.domainbus.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.EventCodec;
import io.domainbus.contract.OrderEvent;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.tx.Schema;
import io.domainbus.jdbc.tx.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** An empty database of one test's own, of the build's {@link Flavour}. */
final class TestDatabase implements AutoCloseable {
    static final Flavour FLAVOUR = Flavour.valueOf(System.getProperty("domainbus.dialect", "SQLITE"));
    static final Dialect DIALECT = FLAVOUR.dialect;
    static final EventCodec CODEC = JacksonEventCodec.of(OrderEvent.class);
    private static final List<String> DEADLOCKS = List.of("40001", "40P01");

    final String url;
    final HikariDataSource pool;
    private final Flavour flavour;
    private final String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    private final List<String> schemas = new ArrayList<>();

    TestDatabase(Path folder) {
        this(folder, FLAVOUR, System.getProperty("domainbus.options", ""));
    }

    /** The options end the URL. */
    TestDatabase(Path folder, Flavour flavour, String options) {
        this.flavour = flavour;
        url = flavour.url(folder, name) + options;
        if (flavour.server() != null) {
            executeAlone(flavour.server(), "CREATE SCHEMA " + name);
            schemas.add(name);
        }
        pool = pool(url);
    }

    /** Returns the URL for another process. H2 lets only one at a time open a file, so this one lets go until it next needs it. */
    String handOver() {
        if (flavour == Flavour.H2) {
            pool.getHikariPoolMXBean().softEvictConnections();
            executeAlone(url, "SHUTDOWN");
        }
        return url;
    }

    /** Names a schema that does not exist, and drops it at the end. */
    String anotherSchema(String ending) {
        schemas.add(name + ending);
        return name + ending;
    }

    static HikariDataSource pool(String url) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setMinimumIdle(0);
        config.setMaximumPoolSize(12);
        return new HikariDataSource(config);
    }

    JdbcStores.Builder stores() {
        return JdbcStores.builder(pool).codec(CODEC);
    }

    void execute(String statements) {
        try (Connection connection = pool.getConnection()) {
            for (String call : Schema.calls(flavour.dialect.sql(), statements)) {
                run(connection, call);
            }
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }

    /** Returns the first column of each row. */
    List<String> column(String query) {
        try (Connection connection = pool.getConnection()) {
            return new Sql(connection, UnaryOperator.identity()).list(query, row -> row.getString(1));
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }

    /** Fills in the dialect's fragments. */
    static String expand(String template) {
        return DIALECT.sql().expand(template, null, JdbcStores.DEFAULT_TABLE_PREFIX);
    }

    /** Returns whether a statement is waiting for a lock. */
    boolean hasWaiter() {
        return switch (flavour.dialect) {
            case POSTGRESQL -> count("""
                    pg_locks WHERE NOT granted AND pid IN (
                        SELECT pid FROM pg_locks JOIN pg_class ON pg_class.oid = relation
                        WHERE relnamespace = current_schema()::regnamespace)""") > 0;
            case MARIADB ->
                count(
                                "information_schema.global_status WHERE variable_name = 'INNODB_ROW_LOCK_CURRENT_WAITS' AND variable_value > 0")
                        > 0;
            case H2 -> count("information_schema.sessions WHERE blocker_id IS NOT NULL") > 0;
            case SQLITE -> throw new UnsupportedOperationException();
        };
    }

    /** Whoever owns the server allows {@link #restartServer} by naming a command for it. */
    static boolean mayRestartServer() {
        return !restartCommand().isEmpty();
    }

    private static String restartCommand() {
        return switch (DIALECT) {
            case POSTGRESQL -> System.getenv().getOrDefault("DOMAINBUS_POSTGRES_RESTART", "");
            case MARIADB -> System.getenv().getOrDefault("DOMAINBUS_MARIADB_RESTART", "");
            case SQLITE, H2 -> "";
        };
    }

    static void restartServer() {
        try {
            Process restart = new ProcessBuilder("bash", "-c", restartCommand())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (Await.done(restart.onExit()).exitValue() != 0) {
                throw new AssertionError("The server did not restart");
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    long count(String table) {
        return Long.parseLong(column("SELECT count(*) FROM " + table).get(0));
    }

    @Override
    public void close() {
        pool.close();
        if (flavour.server() != null) {
            String cascade = flavour.dialect == Dialect.POSTGRESQL ? " CASCADE" : "";
            schemas.forEach(schema -> executeAlone(
                    flavour.server(),
                    "DROP SCHEMA IF EXISTS " + flavour.dialect.sql().quoted(schema) + cascade));
        } else if (flavour.dialect == Dialect.H2) {
            executeAlone(url, "SHUTDOWN");
        }
    }

    static void executeAlone(String url, String statement) {
        try (Connection connection = DriverManager.getConnection(url)) {
            run(connection, statement);
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }

    /** The stores' threads run beside the test, so its statement may be the one that a deadlock rolls back. */
    private static void run(Connection connection, String statement) throws SQLException {
        while (true) {
            try {
                new Sql(connection, UnaryOperator.identity()).script(statement);
                return;
            } catch (SQLException failure) {
                if (!DEADLOCKS.contains(String.valueOf(failure.getSQLState()))) {
                    throw failure;
                }
            }
        }
    }
}
