package io.domainbus.todo;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** An empty schema on PostgreSQL. Where there is no server, the test that asks for one is skipped. */
final class PostgresSchema implements AutoCloseable {
    private static final String URL = System.getenv().getOrDefault("DOMAINBUS_POSTGRES_URL", "");

    private final String name = "todo_" + UUID.randomUUID().toString().replace("-", "");

    PostgresSchema() {
        assumeTrue(!URL.isEmpty(), "DOMAINBUS_POSTGRES_URL names no PostgreSQL server");
        execute("CREATE SCHEMA " + name);
    }

    String url() {
        return URL + (URL.contains("?") ? "&" : "?") + "currentSchema=" + name;
    }

    @Override
    public void close() {
        execute("DROP SCHEMA " + name + " CASCADE");
    }

    private static void execute(String sql) {
        try (Connection connection = DriverManager.getConnection(URL);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
