package io.domainbus.todo;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.todo.adapter.jdbc.Database;
import io.domainbus.todo.adapter.jdbc.JdbcView;
import io.domainbus.todo.application.Statistics;
import io.domainbus.todo.domain.TodoEvent;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The same promises on PostgreSQL, each test in a schema of its own. */
@EnabledIfEnvironmentVariable(
        named = "DOMAINBUS_POSTGRES_URL",
        matches = ".+",
        disabledReason = "DOMAINBUS_POSTGRES_URL names no PostgreSQL server")
class PostgresApiTest extends TodoApiTest {
    private final PostgresSchema schema = new PostgresSchema();

    @Override
    String database() {
        return schema.url();
    }

    @Override
    @AfterEach
    void stopOrigin() {
        super.stopOrigin();
        schema.close();
    }

    @Test
    void originsThatStartTogetherOnAnEmptyDatabaseAllSucceed() throws Exception {
        PostgresSchema empty = new PostgresSchema();
        CyclicBarrier together = new CyclicBarrier(4);
        Callable<Statistics> start = () -> {
            together.await();
            try (Database opened = Database.open(empty.url(), JacksonEventCodec.of(TodoEvent.class))) {
                return new JdbcView(opened).statistics();
            }
        };
        ExecutorService threads = Executors.newCachedThreadPool();
        try (empty) {
            for (Future<Statistics> started : threads.invokeAll(Collections.nCopies(together.getParties(), start))) {
                assertThat(started.get()).isEqualTo(Statistics.NONE);
            }
        } finally {
            threads.shutdown();
        }
    }
}
