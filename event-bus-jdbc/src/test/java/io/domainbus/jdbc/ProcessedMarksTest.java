package io.domainbus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.ProcessedEventStore;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.ProcessedEventStoreContract;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class ProcessedMarksTest extends ProcessedEventStoreContract {
    @AutoClose
    TestDatabase database;

    @BeforeEach
    void open(@TempDir Path folder) {
        database = new TestDatabase(folder);
    }

    @Override
    protected ProcessedEventStore newStore() {
        return database.stores().build().processedEvents();
    }

    @Test
    void aMarkLastsSevenDaysAndCanThenBeSetAgain() {
        ProcessedEventStore store = newStore();
        UUID id = UUID.randomUUID();
        store.add("mail", id);

        age(Duration.ofDays(7).minusHours(1));
        assertThat(store.contains("mail", id)).isTrue();
        age(Duration.ofHours(2));
        assertThat(store.contains("mail", id)).isFalse();

        store.add("mail", id);
        assertThat(store.contains("mail", id)).isTrue();
    }

    @Test
    void aSweepThatFailsIsNeitherRepeatedNorReportedUntilAnotherMarkIsSet() throws InterruptedException {
        AtomicBoolean closed = new AtomicBoolean();
        BlockingQueue<Thread> refused = new LinkedBlockingQueue<>();
        DataSource pool = new DriverManagerDataSource(database.url) {
            @Override
            public Connection getConnection() throws SQLException {
                if (closed.get()) {
                    refused.add(Thread.currentThread());
                    throw new SQLException("The pool of this test has closed");
                }
                return super.getConnection();
            }
        };
        ProcessedMarks marks = (ProcessedMarks) JdbcStores.builder(pool)
                .codec(database.stores().build().codec())
                .processedRetention(Duration.ofNanos(1))
                .build()
                .processedEvents();
        closed.set(true);

        try (LogLines log = new LogLines()) {
            marks.sweepIfDue();
            refused.take().join();
            assertThat(refused).isEmpty();
            assertThat(log.has("The pool of this test")).isFalse();

            marks.sweepIfDue();
            refused.take().join();
            assertThat(log.has("Cannot remove expired marks", "The pool of this test"))
                    .isTrue();
        }
    }

    @Test
    void expiredMarksAreRemovedFasterThanNewOnesCome() {
        JdbcStores stores = database.stores().build();
        ProcessedMarks marks = (ProcessedMarks) stores.processedEvents();
        stores.transaction(tx -> {
            for (int i = 0; i < 2_500; i++) {
                marks.claim(tx.sql(), "retired", Set.of(UUID.randomUUID()));
            }
            return true;
        });
        age(Duration.ofDays(8));

        IntStream.range(0, 3).forEach(i -> marks.add("mail", UUID.randomUUID()));

        Await.until("the sweep has ended", () -> database.count("domainbus_processed") <= 3);
        assertThat(database.column("SELECT subscription_key FROM domainbus_processed"))
                .containsExactly("mail", "mail", "mail");
    }

    @Test
    void aMarkOutlastsItsRetentionWhileItsEventMayBeDeliveredAgain() {
        JdbcStores stores = database.stores().build();
        ProcessedMarks marks = (ProcessedMarks) stores.processedEvents();
        DomainEvent waiting =
                new Placed(EventMetadata.of("a", 1, Clock.offset(Clock.systemUTC(), Duration.ofDays(-30))), "cup");
        Set<UUID> id = Set.of(waiting.eventId());
        stores.transaction(tx -> marks.claim(tx.sql(), "older", Set.of(UUID.randomUUID())));
        age(Duration.ofDays(30));
        stores.useTransaction(tx -> tx.publish(waiting));
        stores.transaction(tx -> marks.claim(tx.sql(), "mail", id));
        age(Duration.ofDays(30));

        marks.sweepIfDue();

        Await.until("the sweep has ended", () -> database.count("domainbus_processed") < 2);
        assertThat(stores.transaction(tx -> marks.claim(tx.sql(), "mail", id)).eventIds())
                .isEmpty();
    }

    private void age(Duration by) {
        database.execute("UPDATE domainbus_processed SET processed_at = processed_at - " + by.toMillis());
    }
}
