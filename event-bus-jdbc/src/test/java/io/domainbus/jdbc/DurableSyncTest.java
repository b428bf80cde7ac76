package io.domainbus.jdbc;

import static io.domainbus.sync.FakeBackend.entity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.domainbus.DeadLetter;
import io.domainbus.EventBus;
import io.domainbus.RetryPolicy;
import io.domainbus.SubscriptionOptions;
import io.domainbus.jackson.JacksonValueCodec;
import io.domainbus.jackson.StoredJson;
import io.domainbus.jackson3.Jackson3EventCodec;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.FakeBackend;
import io.domainbus.sync.Partition;
import io.domainbus.sync.PartitionId;
import io.domainbus.sync.PartitionedCollection;
import io.domainbus.sync.StoredPartition;
import io.domainbus.sync.SyncEngine;
import io.domainbus.sync.SyncFailed;
import io.domainbus.sync.SyncStore;
import io.domainbus.sync.SyncedCollection;
import io.domainbus.sync.SyncedItem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.annotation.JsonNaming;

/** The sync engine on the durable store. */
class DurableSyncTest extends DatabaseTest {
    record Settings(String themeName, Set<String> tags) {}

    record Renamed(int themeName) {}

    interface Shape {}

    record Circle(int radius) implements Shape {}

    /** Jackson can write it, and cannot tell which shape to make. */
    record WriteOnly(Shape shape) {}

    private final FakeBackend backend = new FakeBackend(2);
    private final List<BatchApplied> events = new CopyOnWriteArrayList<>();
    private final CompletableFuture<SyncFailed> failure = new CompletableFuture<>();
    private EventBus bus;

    @BeforeEach
    void subscribe() {
        bus = bus(stores());
        bus.subscribe(BatchApplied.class, SubscriptionOptions.named("events"), events::add);
        bus.subscribe(SyncFailed.class, SubscriptionOptions.named("failures"), failure::complete);
        for (int i = 1; i <= 6; i++) {
            backend.put(entity("" + i, i));
        }
    }

    @Test
    void aFailureLateInTheTransactionTakesRowsAndCheckpointWithIt() {
        database.execute(
                dialect == Dialect.SQLITE
                        ? "CREATE TRIGGER refuse BEFORE INSERT ON domainbus_sync_events WHEN new.version = 2 BEGIN SELECT raise(ABORT, 'refuse'); END"
                        : "ALTER TABLE domainbus_sync_events ADD CONSTRAINT refuse CHECK (version <> 2)");

        SyncedCollection<String> todos = engine().collection("todos", String.class)
                .strategy(backend.strategy("oldToNew"))
                .start();

        assertThat(Await.done(failure).error()).containsIgnoringCase("refuse");
        assertThat(todos.getAll(List.of("1", "2", "3", "4", "5", "6"))).containsOnlyKeys("1", "2");
        assertThat(todos.status().sources().get(0).cursor())
                .contains(entity("2", 2).cursor());

        database.execute(
                dialect == Dialect.SQLITE
                        ? "DROP TRIGGER refuse"
                        : "ALTER TABLE domainbus_sync_events DROP CONSTRAINT refuse");
        Await.done(todos.caughtUp());
        assertThat(events)
                .extracting(BatchApplied::upserted)
                .containsExactly(List.of("1", "2"), List.of("3", "4"), List.of("5", "6"));
    }

    @Test
    void anEventWhoseHandlerFailsBecomesADurableDeadLetter() {
        bus.subscribe(BatchApplied.class, SubscriptionOptions.named("broken").retry(RetryPolicy.none()), event -> {
            throw new IllegalStateException("bug");
        });

        try (SyncEngine engine = engine()) {
            Await.done(engine.collection("todos", String.class)
                    .strategy(backend.strategy("oldToNew"))
                    .start()
                    .caughtUp());
        }

        assertThat(stores().deadLetters().list("broken", 9))
                .extracting(DeadLetter::event)
                .isEqualTo(events);
        assertThat(database.count("domainbus_sync_events")).isZero();
    }

    @Test
    void aPurgeLeavesNoRows() {
        PartitionedCollection<String> byList = engine().collection("todos", String.class)
                .partitions(key -> backend.strategy("newToOld"))
                .start();
        try (Partition<String> work = byList.open("work")) {
            Await.done(work.caughtUp());
        }

        Await.done(byList.purge("work"));

        assertThat(database.count("domainbus_sync_rows")).isZero();
        assertThat(events.get(events.size() - 1).deleted()).hasSize(6);
    }

    @Test
    void anEqualValueWhoseJsonDiffersIsNoEvent() {
        syncItem(
                JdbcSyncStore.of(stores()),
                Settings.class,
                new Settings("dark", new LinkedHashSet<>(List.of("a", "b"))));
        syncItem(
                JdbcSyncStore.of(stores()),
                Settings.class,
                new Settings("dark", new LinkedHashSet<>(List.of("b", "a"))));

        assertThat(events).hasSize(1);
    }

    @Test
    void aValueThatNoLongerFitsItsTypeIsReplaced() {
        syncItem(JdbcSyncStore.of(stores()), Settings.class, new Settings("dark", Set.of()));

        assertThat(syncItem(JdbcSyncStore.of(stores()), Renamed.class, new Renamed(7))
                        .get())
                .contains(new Renamed(7));
    }

    @Test
    void aTypeThatCannotBeReadBackIsRefusedBeforeItIsStored() {
        engine().singleItem("logo", WriteOnly.class)
                .source(source -> source.once(() -> new WriteOnly(new Circle(1))))
                .start();

        assertThat(Await.done(failure).error()).contains("'logo' cannot be stored", "WriteOnly");
        assertThat(database.count("domainbus_sync_rows")).isZero();
    }

    record Loose(Object value) {}

    @Test
    void everyValueThatWouldComeBackChangedIsRefused() {
        StoredPartition<Loose> partition =
                JdbcSyncStore.of(stores()).partition(new PartitionId("loose", null), Loose.class);

        assertThat(partition.decode(partition.encode(new Loose("text")))).isEqualTo(new Loose("text"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> partition.encode(new Loose(new Circle(1))))
                .withMessageContainingAll("Loose.value", "Circle");
    }

    record Disc(int diameter) {}

    @Test
    void aRenamedFieldIsAnErrorAndNotZero() {
        syncItem(JdbcSyncStore.of(stores()), Circle.class, new Circle(5));
        StoredPartition<Disc> partition =
                JdbcSyncStore.of(stores()).partition(new PartitionId("settings", null), Disc.class);

        assertThatExceptionOfType(StoreException.class)
                .isThrownBy(
                        () -> partition.decode(partition.page(null, 1).get(0).value()))
                .withMessageContainingAll("radius", "diameter", "@JsonAlias", "resync()");
    }

    /** Equal by its id alone, as entities often are. */
    record Account(int id, long balance) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Account account && account.id == id;
        }

        @Override
        public int hashCode() {
            return id;
        }
    }

    @Test
    void aChangeThatTheValuesOwnEqualsOverlooksIsStored() {
        syncItem(JdbcSyncStore.of(stores()), Account.class, new Account(1, 10));

        SyncedItem<Account> item = syncItem(JdbcSyncStore.of(stores()), Account.class, new Account(1, 20));

        assertThat(item.get().orElseThrow().balance()).isEqualTo(20);
    }

    @JsonNaming(tools.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy.class)
    record Theme(String themeName) {}

    @Test
    void valuesUseTheJacksonOfTheStoresCodecWithItsStandardSettings() {
        JdbcStores onJackson3 = database.stores()
                .codec(Jackson3EventCodec.of().withMapper(mapper -> mapper.enable(SerializationFeature.INDENT_OUTPUT)))
                .build();

        assertThat(syncItem(JdbcSyncStore.of(onJackson3), Theme.class, new Theme("dark"))
                        .get())
                .contains(new Theme("dark"));
        assertThat(database.column(TestDatabase.expand("SELECT {value} FROM domainbus_sync_rows")))
                .containsExactly("{\"theme_name\":\"dark\"}");
    }

    @Test
    void valuesCanHaveAMapperOfTheirOwn() {
        SyncStore snakeCase = JdbcSyncStore.of(
                stores(),
                JacksonValueCodec.of(StoredJson.builder()
                        .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                        .build()));

        syncItem(snakeCase, Settings.class, new Settings("dark", Set.of()));

        assertThat(database.column(TestDatabase.expand("SELECT {value} FROM domainbus_sync_rows")))
                .containsExactly("{\"theme_name\":\"dark\",\"tags\":[]}");
    }

    private <T> SyncedItem<T> syncItem(SyncStore store, Class<T> type, T value) {
        try (SyncEngine engine = SyncEngine.builder(bus).store(store).build()) {
            SyncedItem<T> item = engine.singleItem("settings", type)
                    .source(source -> source.once(() -> value))
                    .start();
            Await.done(item.caughtUp());
            return item;
        }
    }

    private SyncEngine engine() {
        JdbcStores stores = stores();
        SyncEngine engine =
                SyncEngine.builder(bus).store(JdbcSyncStore.of(stores)).build();
        return closeLater(engine);
    }
}
