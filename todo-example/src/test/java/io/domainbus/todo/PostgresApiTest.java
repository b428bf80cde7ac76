package io.domainbus.todo;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The same promises on PostgreSQL, each test in a schema of its own. */
@EnabledIfEnvironmentVariable(
        named = "DOMAINBUS_POSTGRES_URL",
        matches = ".+",
        disabledReason = "DOMAINBUS_POSTGRES_URL names no PostgreSQL server")
class PostgresApiTest extends TodoApiTest {
    private static final String URL = System.getenv("DOMAINBUS_POSTGRES_URL");

    private final String schema = "todo_" + UUID.randomUUID().toString().replace("-", "");

    @Override
    String database() {
        return URL + (URL.contains("?") ? "&" : "?") + "currentSchema=" + schema;
    }

    @Override
    @BeforeEach
    void startOrigin() {
        execute("CREATE SCHEMA " + schema);
        super.startOrigin();
    }

    @Override
    @AfterEach
    void stopOrigin() {
        super.stopOrigin();
        execute("DROP SCHEMA " + schema + " CASCADE");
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
