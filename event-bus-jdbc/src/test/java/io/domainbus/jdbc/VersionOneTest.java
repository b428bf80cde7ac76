package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.HandlerError;
import io.domainbus.Subscription;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.OrderEvent.Shipped;
import io.domainbus.jdbc.tx.Sql;
import io.domainbus.sync.Cursor;
import io.domainbus.sync.Entity;
import io.domainbus.sync.PageFetcher;
import io.domainbus.sync.SyncEngine;
import io.domainbus.sync.SyncStrategy;
import io.domainbus.sync.SyncedCollection;
import io.domainbus.sync.UpdateKey;
import io.domainbus.vertx.VertxEventBus;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/**
 * Opens a database that schema version 1 wrote: an SQLite file, or a dump of PostgreSQL. {@link #main} shows what is in
 * them. They stand for users' data, so never write them again; a later version must migrate them.
 */
@OnlyOn({Dialect.SQLITE, Dialect.POSTGRESQL})
class VersionOneTest extends DatabaseTest {
    private static final Instant TIME = Instant.parse("2027-01-01T10:00:00.123456789Z");
    private static final String AWKWARD = "order-\0😀" + "x".repeat(200);
    private static final DomainEvent DEAD = new Placed(metadata(1, AWKWARD, 1), "teapot");
    private static final DomainEvent PARKED = new Paid(metadata(2, AWKWARD, 2), 1_250);
    private static final DomainEvent WAITING = new Shipped(metadata(3, AWKWARD, 3));
    private static final DomainEvent PROCESSED = new Placed(metadata(4, "order-2", 1), "cup");
    private static final DomainEvent FRESH = new Paid(metadata(5, "order-2", 2), 300);
    private static final HandlerError ERROR =
            new HandlerError("mail", "order.placed", DEAD.eventId(), "java.io.IOException", "down", "at Mailer.send");
    private static final DeadLetter LETTER =
            new DeadLetter("mail", DEAD, Optional.of(ERROR), TIME, 0, 0, false, Map.of());

    record Product(String name) {}

    private static final List<Entity<Product>> PRODUCTS =
            List.of(Entity.of("p1", UpdateKey.of(1), new Product("teapot")), Entity.tombstone("p2", UpdateKey.of(2)));

    /** Writes the fixture's contents to the database with this URL. */
    public static void main(String[] arguments) {
        try (HikariDataSource pool = TestDatabase.pool(arguments[0]);
                EventBus bus = VertxEventBus.create()) {
            JdbcStores stores =
                    JdbcStores.builder(pool).codec(TestDatabase.CODEC).build();
            stores.deadLetters().add(LETTER);
            stores.deadLetters().park(new DeadLetter("mail", PARKED, Optional.empty(), TIME, 0, 0, true, Map.of()));
            stores.processedEvents().add("mail", PROCESSED.eventId());
            stores.useTransaction(tx -> tx.publishAll(List.of(WAITING, PROCESSED, FRESH)));
            try (SyncEngine engine =
                    SyncEngine.builder(bus).store(JdbcSyncStore.of(stores)).build()) {
                Await.done(products(engine, cursor -> cursor == null ? PRODUCTS : List.of())
                        .caughtUp());
            }
        }
    }

    @Test
    void itsOutboxDeadLettersAndMarksAreCarriedOn() throws IOException {
        JdbcStores stores = openFixture();
        assertThat(stores.deadLetters().list("mail", 1)).containsExactly(LETTER.at(1));
        assertThat(stores.deadLetters().countsByErrorKind("mail", 10)).containsOnlyKeys("java.io.IOException", "");
        Recorder handled = new Recorder();
        EventBus bus = bus(stores);
        Subscription mail =
                stores.subscribe(bus, DomainEvent.class, named("mail"), (event, tx) -> handled.handle(event));
        relay(stores, bus);
        Await.until("the outbox is empty", () -> stores.outbox().size() == 0);
        assertThat(handled.events()).containsExactly(FRESH);

        Await.done(mail.redrive(AWKWARD));

        assertThat(handled.events()).containsExactly(FRESH, DEAD, PARKED, WAITING);
    }

    @Test
    void itsLettersHaveNoHeadersAndWaitForAnOperatorUnlessTheyWereRetried() throws IOException {
        assertThat(openFixture().deadLetters().list("mail", 10))
                .map(letter -> letter.retryable() + " " + letter.headers())
                .containsExactly("false {}", "true {}");
    }

    @Test
    void itsSyncResumesWhereItStopped() throws IOException {
        JdbcStores stores = openFixture();
        List<Cursor> asked = new CopyOnWriteArrayList<>();
        SyncEngine engine = closeLater(
                SyncEngine.builder(bus(stores)).store(JdbcSyncStore.of(stores)).build());

        SyncedCollection<Product> products = products(engine, cursor -> {
            asked.add(cursor);
            return List.of();
        });

        Await.done(products.caughtUp());
        assertThat(asked).containsExactly(PRODUCTS.get(1).cursor());
        assertThat(products.get("p1")).contains(new Product("teapot"));
        assertThat(products.size()).isOne();
    }

    @Test
    void thePrintedUpgradeGivesTheTablesThatANewDatabaseGets() throws IOException, SQLException {
        DataSource source = fixture();
        JdbcStores.Builder unmigrated =
                JdbcStores.builder(source).codec(TestDatabase.CODEC).migrate(false);
        assertThatThrownBy(unmigrated::build).hasMessageContaining("JdbcStores.schema(dialect, prefix, 1)");
        TestDatabase fresh = closeLater(new TestDatabase(folder));
        fresh.stores().build();

        try (Connection connection = source.getConnection()) {
            new Sql(connection, UnaryOperator.identity())
                    .script(JdbcStores.schema(dialect, JdbcStores.DEFAULT_TABLE_PREFIX, 1));
        }

        assertThat(unmigrated.build().outbox().size()).isEqualTo(3);
        assertThat(shapeOf(source)).hasSizeGreaterThan(100).isEqualTo(shapeOf(fresh.pool));
    }

    /** Returns a line for each column, and for each part of an index. */
    private static Set<String> shapeOf(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection()) {
            DatabaseMetaData meta = connection.getMetaData();
            String schema = connection.getSchema();
            Set<String> shape = lines(
                    meta.getColumns(null, schema, "domainbus%", "%"),
                    "TABLE_NAME",
                    "ORDINAL_POSITION",
                    "COLUMN_NAME",
                    "TYPE_NAME",
                    "NULLABLE",
                    "COLUMN_DEF");
            for (String table :
                    lines(meta.getTables(null, schema, "domainbus%", new String[] {"TABLE"}), "TABLE_NAME")) {
                shape.addAll(lines(
                        meta.getIndexInfo(null, schema, table, false, true),
                        "INDEX_NAME",
                        "NON_UNIQUE",
                        "ORDINAL_POSITION",
                        "COLUMN_NAME"));
            }
            return shape;
        }
    }

    private static Set<String> lines(ResultSet rows, String... columns) throws SQLException {
        Set<String> lines = new TreeSet<>();
        while (rows.next()) {
            StringJoiner line = new StringJoiner(" ");
            for (String column : columns) {
                line.add(rows.getString(column));
            }
            lines.add(line.toString());
        }
        return lines;
    }

    private JdbcStores openFixture() throws IOException {
        return JdbcStores.builder(fixture())
                .codec(TestDatabase.CODEC)
                .processedRetention(Duration.ofDays(36_500))
                .build();
    }

    private DataSource fixture() throws IOException {
        DataSource source = database.pool;
        try (InputStream fixture = getClass()
                .getResourceAsStream(dialect == Dialect.SQLITE ? "version-1.sqlite" : "version-1.postgresql.sql")) {
            if (dialect == Dialect.SQLITE) {
                Files.copy(fixture, folder.resolve("fixture.db"));
                source = closeLater(TestDatabase.pool("jdbc:sqlite:" + folder.resolve("fixture.db")));
            } else {
                database.execute(new String(fixture.readAllBytes(), UTF_8));
            }
        }
        return source;
    }

    private static SyncedCollection<Product> products(SyncEngine engine, PageFetcher<Product> fetch) {
        return engine.collection("products", Product.class)
                .strategy(SyncStrategy.oldToNew(source -> source.paginated(fetch)))
                .start();
    }

    private static EventMetadata metadata(int number, String aggregateId, long version) {
        return new EventMetadata(
                new UUID(7, number), aggregateId, version, TIME, "request-1", "cause-1", number == 1 ? "ann" : null);
    }
}
