package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.jdbc.log.OutboxTable;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The database returns to an earlier state under a running instance, and hands out the same ids and positions again. */
class GoingBackTest extends DatabaseTest {
    private static final List<String> TABLES =
            List.of("log", "head", "passed", "instances", "declarations", "subscriptions");

    private final Recorder mail = new Recorder();
    private final Recorder cache = new Recorder();
    private final LogLines lines = closeLater(new LogLines());
    private FaultyDataSource source;
    private Node node;

    @BeforeEach
    void start() {
        source = new FaultyDataSource(database.pool);
        node = closeLater(Node.of(JdbcStores.builder(source).codec(TestDatabase.CODEC)));
        closeLater(source);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 10, 30})
    void allThatACopyHoldsIsDeliveredHoweverFarItHasGrownUnseen(int unseen) {
        subscribe();
        deliver(events("kept", 5));
        copy();
        deliver(events("undone", 10));
        List<DomainEvent> added = events("added", unseen);

        whileCutOff(() -> {
            restore();
            log(added);
        });

        assertDelivered(added);
    }

    @Test
    void aSubscriptionOnEveryInstanceThatHasReadNothingYetNoticesToo() {
        log(events("kept", 5));
        copy();
        String ofThisMillisecond = TestDatabase.expand("domainbus_log WHERE logged_at >= {now}");
        Await.until("what is kept is older than what follows", () -> database.count(ofThisMillisecond) == 0);
        log(events("undone", 10));
        Node late = closeLater(Node.of(JdbcStores.builder(source).codec(TestDatabase.CODEC)));
        late.bus().subscribeAll(named("cache").onEveryInstance(), cache);
        List<DomainEvent> added = events("added", 20);

        whileCutOff(() -> {
            restore();
            log(added);
        });

        Await.until("the last has come", () -> cache.events().contains(added.get(19)));
        assertThat(cache.events()).isEqualTo(added);
    }

    @Test
    @OnlyOnPostgres
    void tablesThatTakeTheOldOnesNamesAreNoticedEvenIfTheLogIsTheSame() {
        subscribe();
        deliver(events("kept", 5));
        List<DomainEvent> added = events("added", 20);

        whileCutOff(() -> database.execute("""
                BEGIN;
                CREATE TABLE copy (LIKE domainbus_head INCLUDING ALL);
                LOCK TABLE domainbus_head;
                INSERT INTO copy SELECT * FROM domainbus_head;
                DROP TABLE domainbus_head;
                ALTER TABLE copy RENAME TO domainbus_head;
                COMMIT"""));
        Await.until("it has noticed", () -> lines.has("gone back"));
        commit(added);

        assertDelivered(added);
    }

    @Test
    void aRestartedSequenceOfTheOutboxLosesNothing() {
        subscribe();
        deliver(events("kept", 10));
        List<DomainEvent> added = events("added", 20);

        database.execute(
                switch (dialect.name()) {
                    case "SQLITE" -> "DELETE FROM sqlite_sequence";
                    case "MARIADB" -> "ALTER TABLE domainbus_outbox AUTO_INCREMENT = 1";
                    default -> "ALTER TABLE domainbus_outbox ALTER COLUMN id RESTART WITH 1";
                });
        commit(added);

        assertDelivered(added);
    }

    private void subscribe() {
        node.bus().subscribeAll(named("mail"), mail);
        node.bus().subscribeAll(named("cache").onEveryInstance(), cache);
    }

    private void deliver(List<DomainEvent> events) {
        commit(events);
        Await.done(node.relay().whenDrained());
    }

    /** Puts events into the log, as another instance would. */
    private void log(List<DomainEvent> events) {
        commit(events);
        new OutboxTable(stores().database()).sequence(events.size());
    }

    private void copy() {
        TABLES.forEach(
                table -> database.execute("CREATE TABLE copy_%s AS SELECT * FROM domainbus_%1$s".formatted(table)));
    }

    /** A statement may still be under way, so this is one transaction, which outlasts a deadlock with it. */
    private void restore() {
        stores().database().atomically(sql -> {
            for (String table : TABLES) {
                sql.update("DELETE FROM domainbus_" + table);
                sql.update("INSERT INTO domainbus_%s SELECT * FROM copy_%1$s".formatted(table));
            }
            return true;
        });
    }

    private void whileCutOff(Runnable change) {
        source.freeze();
        change.run();
        source.mend();
    }

    private void assertDelivered(List<DomainEvent> added) {
        for (Recorder handler : List.of(mail, cache)) {
            Await.until("the last has come", () -> handler.events().contains(added.get(added.size() - 1)));
            assertThat(handler.events().stream().distinct()).endsWith(added.toArray(DomainEvent[]::new));
        }
        awaitEmptyOutbox();
    }

    private static List<DomainEvent> events(String aggregate, int count) {
        return IntStream.rangeClosed(1, count)
                .<DomainEvent>mapToObj(i -> placed(aggregate, i))
                .toList();
    }
}
