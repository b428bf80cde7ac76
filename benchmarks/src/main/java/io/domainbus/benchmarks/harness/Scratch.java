package io.domainbus.benchmarks.harness;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A database for one JVM, removed when it is closed: a schema on a PostgreSQL server, or an SQLite file. */
public final class Scratch implements AutoCloseable {
    public final HikariDataSource pool = new HikariDataSource();
    private final AutoCloseable removal;

    private Scratch(String postgresUrl) throws SQLException {
        String schema = "benchmark_" + UUID.randomUUID().toString().replace("-", "");
        pool.setJdbcUrl(postgresUrl);
        pool.addDataSourceProperty("currentSchema", schema);
        pool.addDataSourceProperty("reWriteBatchedInserts", "true");
        pool.setMaximumPoolSize(16);
        execute("CREATE SCHEMA " + schema);
        removal = () -> {
            execute("DROP SCHEMA " + schema + " CASCADE");
            pool.close();
        };
    }

    public static Scratch onPostgres(@Nullable String url) throws SQLException {
        if (url == null) {
            throw new IllegalArgumentException("Name a PostgreSQL server with --url or DOMAINBUS_POSTGRES_URL");
        }
        return new Scratch(url);
    }

    public Scratch() throws IOException {
        Path file = Files.createTempFile("benchmark", ".db");
        pool.setJdbcUrl("jdbc:sqlite:" + file + "?journal_mode=WAL");
        pool.setMaximumPoolSize(4);
        removal = () -> {
            pool.close();
            Files.delete(file);
        };
    }

    public void execute(String statement) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement executed = connection.createStatement()) {
            executed.execute(statement);
        }
    }

    /** Waits until a contender has removed the rows of the events that it delivered. */
    public void awaitNone(String table) throws SQLException, InterruptedException {
        try (Connection connection = pool.getConnection();
                PreparedStatement any = connection.prepareStatement("SELECT 1 FROM " + table + " LIMIT 1")) {
            for (int look = 0; look < 1_000; look++) {
                try (ResultSet left = any.executeQuery()) {
                    if (!left.next()) {
                        return;
                    }
                }
                Thread.sleep(10);
            }
        }
        throw new IllegalStateException("Rows are left in " + table);
    }

    @Override
    public void close() {
        try {
            removal.close();
        } catch (Exception failure) {
            throw new IllegalStateException("Cannot remove the benchmark's database", failure);
        }
    }
}
