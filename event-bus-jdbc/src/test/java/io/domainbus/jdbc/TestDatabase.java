package io.domainbus.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.EventCodec;
import io.domainbus.contract.OrderEvent;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.tx.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** An empty database of one test's own: an SQLite file, or a schema on the server that the environment names. */
final class TestDatabase implements AutoCloseable {
    /** The build runs all tests on SQLite, and again on PostgreSQL if DOMAINBUS_POSTGRES_URL is set. */
    static final Dialect DIALECT = Dialect.valueOf(System.getProperty("domainbus.dialect", "SQLITE"));

    static final EventCodec CODEC = JacksonEventCodec.of(OrderEvent.class);

    private static final String POSTGRES_URL = System.getenv("DOMAINBUS_POSTGRES_URL");

    final String url;
    final HikariDataSource pool;
    private final String schema = "test_" + UUID.randomUUID().toString().replace("-", "");

    TestDatabase(Path folder) {
        if (DIALECT == Dialect.SQLITE) {
            url = "jdbc:sqlite:" + folder.resolve(schema + ".db") + "?journal_mode=WAL&busy_timeout=30000";
        } else {
            url = POSTGRES_URL + (POSTGRES_URL.contains("?") ? "&" : "?") + "currentSchema=" + schema;
        }
        pool = pool(url);
        if (DIALECT == Dialect.POSTGRESQL) {
            execute("CREATE SCHEMA " + schema);
        }
    }

    static HikariDataSource pool(String url) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setMinimumIdle(1);
        config.setMaximumPoolSize(12);
        return new HikariDataSource(config);
    }

    JdbcStores.Builder stores() {
        return JdbcStores.builder(pool).codec(CODEC);
    }

    void execute(String statements) {
        try (Connection connection = pool.getConnection()) {
            new Sql(connection, UnaryOperator.identity()).script(statements);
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

    /** Whoever owns the server allows {@link #restartServer} by naming a command for it. */
    static boolean mayRestartServer() {
        return DIALECT == Dialect.POSTGRESQL && System.getenv("DOMAINBUS_POSTGRES_RESTART") != null;
    }

    static void restartServer() {
        try {
            Process restart = new ProcessBuilder("bash", "-c", System.getenv("DOMAINBUS_POSTGRES_RESTART"))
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
        try (pool) {
            if (DIALECT == Dialect.POSTGRESQL) {
                execute("DROP SCHEMA " + schema + " CASCADE");
            }
        }
    }
}
