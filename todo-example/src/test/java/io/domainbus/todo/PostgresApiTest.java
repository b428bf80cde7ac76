package io.domainbus.todo;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.todo.adapter.jdbc.Database;
import io.domainbus.todo.adapter.jdbc.JdbcView;
import io.domainbus.todo.application.Statistics;
import io.domainbus.todo.domain.TodoEvent;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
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

    @Test
    void originsThatStartTogetherOnAnEmptyDatabaseAllSucceed() throws Exception {
        String url = database() + "_empty";
        CyclicBarrier together = new CyclicBarrier(4);
        Callable<Statistics> start = () -> {
            together.await();
            try (Database opened = Database.open(url, JacksonEventCodec.of(TodoEvent.class))) {
                return new JdbcView(opened).statistics();
            }
        };
        ExecutorService threads = Executors.newCachedThreadPool();
        execute("CREATE SCHEMA " + schema + "_empty");
        try {
            for (Future<Statistics> started : threads.invokeAll(Collections.nCopies(together.getParties(), start))) {
                assertThat(started.get()).isEqualTo(Statistics.NONE);
            }
        } finally {
            threads.shutdown();
            execute("DROP SCHEMA " + schema + "_empty CASCADE");
        }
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
