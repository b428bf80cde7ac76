package io.domainbus.jdbc;

import static io.domainbus.jdbc.DurableSubscriptionContract.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.jdbc.log.Log;
import io.domainbus.jdbc.log.OutboxTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Removing from the log what every subscription has passed. */
class TrimmingTest extends DatabaseTest {
    /** Several of the ranges that one statement removes. */
    private static final long END = 20_000;

    private final AtomicBoolean refusing = new AtomicBoolean(true);

    @Test
    void deletesThatFailAgainAndAgainLeaveNoRowBehind() {
        JdbcStores stores = JdbcStores.builder(new RefusingDeletes())
                .codec(TestDatabase.CODEC)
                .build();
        commit(events(3, 1));
        new OutboxTable(stores.database()).sequence(3);
        database.execute("UPDATE domainbus_head SET position = " + END);
        database.execute("INSERT INTO domainbus_passed VALUES (" + END + ", 0)");
        Log log = new Log(stores.database(), TestDatabase.CODEC);

        for (int tries = 0; tries < 3; tries++) {
            assertThatThrownBy(() -> log.trim(END, Duration.ZERO)).hasMessageContaining("Lock wait timeout");
        }
        refusing.set(false);
        Await.until("all is trimmed", () -> !log.trim(END, Duration.ZERO));

        assertThat(database.count("domainbus_log")).isZero();
    }

    private final class RefusingDeletes extends DelegatingDataSource {
        RefusingDeletes() {
            super(database.pool);
        }

        @Override
        public Connection getConnection() throws SQLException {
            return Stand.in(Connection.class, super.getConnection(), (method, call) -> {
                if (refusing.get()
                        && method.equals("prepareStatement")
                        && call.arguments()[0].toString().matches("DELETE FROM \\S*domainbus_log .*")) {
                    throw new SQLException("Lock wait timeout");
                }
                return call.proceed();
            });
        }
    }
}
