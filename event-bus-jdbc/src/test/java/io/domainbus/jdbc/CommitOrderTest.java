package io.domainbus.jdbc;

import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CommitOrderTest extends DatabaseTest {
    private final Recorder recorder = new Recorder();

    @Test
    void racingWritersThatLockTheirAggregateAreDeliveredInCommitOrder() {
        Shop.createTables(database);
        Shop shop = closeLater(new Shop(database.pool));

        Race.run(6, writer -> {
            Random random = new Random(writer);
            IntStream.range(0, 200).forEach(i -> shop.pay(random));
        });

        shop.drainAndVerify(database);
    }

    @Test
    @OnlyOn({Dialect.POSTGRESQL, Dialect.MARIADB, Dialect.H2})
    void aTransactionThatTakesItsIdFirstAndCommitsLastIsDelivered() throws SQLException {
        relay(stores(), recorder);
        DomainEvent late = placed("late", 1);
        Connection slow = begin(late);

        for (int round = 1; round <= 4; round++) {
            for (int i = 0; i < 150; i++) {
                begin(placed("void", 1)).close();
                commit(placed("early", i));
            }
            recorder.await(150 * round);
        }
        DomainEvent later = placed("late", 2);

        slow.commit();
        commit(later);

        assertThat(recorder.await(602).subList(600, 602)).containsExactly(late, later);
        awaitEmptyOutbox();
    }

    @Test
    @OnlyOn({Dialect.POSTGRESQL, Dialect.MARIADB, Dialect.H2})
    void aLateCommitOfSeveralPagesComesBeforeWhatFollowsIt() throws SQLException {
        relay(stores(), recorder);
        List<DomainEvent> events = IntStream.range(0, 2_501)
                .<DomainEvent>mapToObj(i -> placed("late", i))
                .toList();
        Connection slow = begin(events.subList(0, 2_500).toArray(DomainEvent[]::new));
        commit(placed("early", 1));
        recorder.await(1);

        slow.commit();
        commit(events.get(2_500));

        awaitEmptyOutbox();
        assertThat(recorder.events().stream().skip(1)).isEqualTo(events);
    }

    private Connection begin(DomainEvent... events) throws SQLException {
        Connection connection = closeLater(database.pool.getConnection());
        connection.setAutoCommit(false);
        stores().outbox().publisher(() -> connection).publishAll(List.of(events));
        return connection;
    }
}
