package io.domainbus.console;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.JdkEventBus;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.OutboxRelay;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** One instance of an application with a console. While it is broken, its handlers fail with an order's fault. */
final class Shop implements AutoCloseable {
    final EventBus bus;
    final Queue<String> handled = new ConcurrentLinkedQueue<>();
    volatile boolean broken = true;
    EventBusConsole console;

    private final JdbcStores stores;
    private final OutboxRelay relay;

    @EventName("order.placed")
    record Placed(EventMetadata metadata, String fault, String card) implements DomainEvent {}

    Shop() {
        stores = null;
        relay = null;
        bus = JdkEventBus.builder().retry(RetryPolicy.none()).build();
        console = EventBusConsole.builder(bus).port(0).start();
    }

    Shop(JdbcStores stores) {
        this.stores = stores;
        bus = JdkEventBus.builder()
                .retry(RetryPolicy.none())
                .deadLetters(stores.deadLetters())
                .build();
        relay = stores.outbox().relayTo(bus);
        console = EventBusConsole.builder(bus).port(0).start();
    }

    static Placed order(String id, int version, String fault) {
        return new Placed(EventMetadata.of(id, version).withTriggeredBy("customer-7"), fault, "4111-1111");
    }

    static Placed[] orders(String prefix, int count, String fault) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(n -> order(prefix + n, 1, fault.formatted(n)))
                .toArray(Placed[]::new);
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(90))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .untilAsserted(assertion);
    }

    Client client() {
        return new Client(console.uri());
    }

    void restartConsole(UnaryOperator<EventBusConsole.Builder> settings) {
        console.close();
        console = settings.apply(EventBusConsole.builder(bus).port(0)).start();
    }

    Subscription subscribe(String name) {
        return subscribe(SubscriptionOptions.named(name));
    }

    Subscription subscribe(SubscriptionOptions options) {
        return bus.subscribe(Placed.class, options, order -> {
            if (broken && !order.fault.isEmpty()) {
                throw new IOException(order.fault);
            }
            handled.add(order.aggregateId() + "/" + order.aggregateVersion());
        });
    }

    /** Returns once each has been handled or has become a letter. */
    void place(Placed... orders) {
        if (stores == null) {
            bus.publishAll(List.of(orders));
            bus.whenIdle().toCompletableFuture().join();
        } else {
            stores.useTransaction(tx -> List.of(orders).forEach(tx::publish));
            relay.whenDrained().toCompletableFuture().join();
        }
    }

    long letters() {
        return bus.deadLetters().size();
    }

    @Override
    public void close() {
        console.close();
        if (relay != null) {
            relay.close();
        }
        bus.closeAsync(Duration.ZERO).toCompletableFuture().join();
    }
}
