package io.domainbus.jdbc;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.RetryPolicy;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** The application runs out of heap and recovers. The process lives on, so its subscriptions must too. */
@SharedByProcesses
class HeapSpikeTest extends DatabaseTest {
    private static final int AGGREGATES = 50;
    private static final int BACKLOG = 500;
    private static final List<String> NAMES = List.of("plain", "concurrent", "async", "follow-ups", "once");
    private static final long SPIKE = TimeUnit.MILLISECONDS.toNanos(1_500);

    @SuppressWarnings("UnusedVariable") // it only holds the heap
    private static volatile Object[] hog;

    private static volatile boolean hasSpiked;

    @ParameterizedTest
    @ValueSource(strings = {"idle", "busy"})
    void everyEventIsHandledInOrderAfterwards(String state) throws IOException {
        ChildJvm child = closeLater(new ChildJvm(folder, 32, HeapSpikeTest.class, database.url, state));
        child.await("started");
        commit(events(0, BACKLOG));
        child.await("recovered");

        commit(events(BACKLOG, BACKLOG + AGGREGATES));

        child.await("all are handled");
        assertThat(child.log().lines().filter(line -> line.startsWith("Overtaken")))
                .as("a follow-up that is published during the restart may come before those that are repeated")
                .allMatch(line -> line.contains("follow-ups"));
        awaitEmptyOutbox();
        assertThat(stores().deadLetters().size()).isZero();
    }

    @Test
    void aConnectionIsNotEndedUntilTheHeapHasRoomForThat() throws IOException {
        closeLater(new ChildJvm(folder, 32, Aborting.class, database.url)).await("aborted with room");
    }

    @Test
    void aTransactionThatCouldNotBeRolledBackAtOnceLeavesNoLockOrConnectionBehind() {
        AtomicInteger failuresLeft = new AtomicInteger();
        JdbcStores stores = watched(database.pool, method -> {
            if (failuresLeft.getAndDecrement() > 0) {
                throw new OutOfMemoryError();
            }
        });

        assertThatThrownBy(() -> stores.useTransaction(tx -> {
                    tx.publish(placed("a", 1));
                    failuresLeft.set(5);
                }))
                .isInstanceOf(OutOfMemoryError.class);

        assertThat(database.pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        database.pool.getHikariPoolMXBean().softEvictConnections();
        commit(placed("a", 2));
        assertThat(database.column("SELECT aggregate_version FROM domainbus_outbox"))
                .containsExactly("2");
    }

    @Test
    void aConnectionIsGivenBackAlsoIfTheHeapHasBrokenAClassOfItsDriver() {
        endAConnection(watched(database.pool, method -> {
            if (method.equals("abort")) {
                throw new NoClassDefFoundError();
            }
        }));

        assertThat(database.pool.getHikariPoolMXBean().getActiveConnections()).isZero();
    }

    @Test
    void aConnectionOnWhichTheHeapRanOutIsEnded() {
        AtomicInteger aborts = new AtomicInteger();
        JdbcStores stores = watched(database.pool, method -> aborts.addAndGet(method.equals("abort") ? 1 : 0));

        assertThatThrownBy(() -> stores.useTransaction(tx -> {
                    tx.publish(placed("a", 1));
                    throw new OutOfMemoryError();
                }))
                .isInstanceOf(OutOfMemoryError.class);

        assertThat(aborts).hasValue(1);
        assertThat(stores.outbox().size()).isZero();
    }

    /** Returns stores whose connections tell the name of each method before they run it. */
    private static JdbcStores watched(DataSource pool, Consumer<String> before) {
        DataSource source = new DelegatingDataSource(pool) {
            @Override
            public Connection getConnection() throws SQLException {
                return Stand.in(Connection.class, super.getConnection(), (method, call) -> {
                    before.accept(method);
                    return call.proceed();
                });
            }
        };
        return JdbcStores.builder(source).codec(TestDatabase.CODEC).build();
    }

    private static List<Placed> events(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> placed("order-" + i % AGGREGATES, i / AGGREGATES + 1))
                .toList();
    }

    public static void main(String[] arguments) {
        ChildJvm.haltWithParent();
        Node node = Node.of(JdbcStores.builder(impatientPool(arguments[0])).codec(TestDatabase.CODEC));
        endAConnection(node.stores());
        boolean busy = arguments[1].equals("busy");
        Counts counts = new Counts(busy);
        subscribe(node.stores(), node.bus(), counts);
        System.out.println("started");
        Await.until("it is time", () -> counts.least() >= (busy ? 2 * AGGREGATES : BACKLOG));
        fillHeap(SPIKE);
        hog = null;
        hasSpiked = true;
        System.out.println("recovered");
        Await.until("all are handled", () -> counts.least() == BACKLOG + AGGREGATES);
        counts.overtaken.forEach(name -> System.err.println("Overtaken in " + name));
        System.out.println("all are handled");
    }

    /** A class of the driver that is first needed on a full heap stays broken for good, so those for this are loaded now. */
    private static void endAConnection(JdbcStores stores) {
        try {
            stores.useTransaction(tx -> {
                throw new OutOfMemoryError();
            });
        } catch (OutOfMemoryError rehearsed) {
            // The stores have aborted the connection, and the pool has let go of it.
        }
    }

    /** The spike may hit the pool or the driver, and two waits of 30 s for either would outlast the test's patience. */
    private static DataSource impatientPool(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url.replace("busy_timeout=30000", "busy_timeout=5000"));
        pool.setConnectionTimeout(5_000);
        pool.setMinimumIdle(0);
        pool.setMaximumPoolSize(12);
        return pool;
    }

    private static void subscribe(JdbcStores stores, EventBus bus, Counts counts) {
        RetryPolicy retry = RetryPolicy.fixed(Duration.ofMillis(10), 100_000);
        bus.subscribe(Paid.class, named("follow-ups").retry(retry), event -> counts.add("follow-ups", event));
        bus.subscribe(Placed.class, named("plain").retry(retry), event -> {
            counts.add("plain", event);
            bus.publish(paid(event.aggregateId(), event.aggregateVersion()));
        });
        bus.subscribe(
                Placed.class,
                named("concurrent").concurrency(4).retry(retry),
                event -> counts.add("concurrent", event));
        stores.subscribe(bus, Placed.class, named("once").retry(retry), (event, tx) -> counts.add("once", event));
        bus.subscribeAsync(Placed.class, named("async").concurrency(4).retry(retry), event -> {
            counts.add("async", event);
            return CompletableFuture.completedFuture(null);
        });
    }

    /** Nothing here may load a class. */
    private static void fillHeap(long forNanos) {
        long end = Long.MAX_VALUE;
        for (int size = 10_000; System.nanoTime() < end; ) {
            try {
                Object[] more = new Object[size];
                more[0] = hog;
                hog = more;
            } catch (OutOfMemoryError full) {
                end = size == 1 ? Math.min(end, System.nanoTime() + forNanos) : end;
                size = Math.max(1, size / 10);
            }
        }
    }

    /** Fails a transaction on a heap that has little room, and frees the heap once that transaction waits. */
    static final class Aborting {
        @SuppressWarnings("UnusedVariable") // it only holds the heap
        private static volatile byte[] little = new byte[300_000];

        private static volatile boolean hadRoom;
        private static volatile boolean hasFailed;

        public static void main(String[] arguments) {
            ChildJvm.haltWithParent();
            JdbcStores stores = watched(impatientPool(arguments[0]), method -> {
                if (method.equals("abort")) {
                    hadRoom = hog == null;
                }
            });
            endAConnection(stores);
            Thread main = Thread.currentThread();
            Thread freeing = new Thread(() -> {
                while (!hasFailed || main.getState() != Thread.State.TIMED_WAITING) {
                    Thread.onSpinWait();
                }
                hog = null;
            });
            freeing.setDaemon(true);
            freeing.start();
            try {
                stores.useTransaction(tx -> {
                    fillHeap(0);
                    little = null;
                    hasFailed = true;
                    throw new OutOfMemoryError();
                });
            } catch (OutOfMemoryError expected) {
                System.out.println(hadRoom ? "aborted with room" : "aborted too soon");
            }
        }
    }

    /** How far each subscription has come in each aggregate. */
    private static final class Counts {
        final Set<String> overtaken = ConcurrentHashMap.newKeySet();

        private final Map<String, AtomicLong> versions = new ConcurrentHashMap<>();
        private final boolean busy;

        Counts(boolean busy) {
            this.busy = busy;
        }

        /** A busy one fails at all but the first events until the spike is over, which keeps workers and timers going. */
        void add(String name, DomainEvent event) {
            AtomicLong version = versions.computeIfAbsent(name + " " + event.aggregateId(), any -> new AtomicLong());
            if (busy
                    && !hasSpiked
                    && (event.aggregateVersion() > 3 || (event.aggregateVersion() > 2 && name.equals("follow-ups")))) {
                throw new IllegalStateException("Not yet");
            }
            if (event.aggregateVersion() > version.get() + 1) {
                overtaken.add(name);
            }
            version.set(Math.max(version.get(), event.aggregateVersion()));
        }

        long least() {
            return NAMES.stream()
                    .mapToLong(name -> versions.entrySet().stream()
                            .filter(entry -> entry.getKey().startsWith(name))
                            .mapToLong(entry -> entry.getValue().get())
                            .sum())
                    .min()
                    .orElseThrow();
        }
    }
}
