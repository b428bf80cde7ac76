package io.domainbus.vertx;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.series;
import static io.domainbus.contract.OrderEvent.paid;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BufferPolicy;
import io.domainbus.ContextPropagator;
import io.domainbus.DeadLetter;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.HandlerInterceptor;
import io.domainbus.HeaderPropagator;
import io.domainbus.ProcessedEventStore;
import io.domainbus.RetryPolicy;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.BusScenario;
import io.domainbus.contract.Events;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Shipped;
import io.domainbus.contract.Probe;
import io.domainbus.core.RealTime;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Runs the examples of the pages on options, failures and Vert.x. */
final class ManualDocsTest extends BusScenario {
    ManualDocsTest() {
        super(new RealTime(VertxEventBus::builder));
    }

    @Test
    void anInterceptorActsAsAUser() {
        ThreadLocal<String> user = new ThreadLocal<>();
        HandlerInterceptor asSystemUser = invocation -> {
            user.set("system:" + invocation.subscription());
            try {
                return invocation.proceed();
            } finally {
                user.remove();
            }
        };
        EventBus bus = VertxEventBus.builder().interceptor(asSystemUser).build();
        CompletableFuture<String> seen = new CompletableFuture<>();
        closedAfterTheTest(bus).subscribeAll(SubscriptionOptions.named("mail"), event -> seen.complete(user.get()));

        bus.publish(Events.event("a1"));

        assertThat(await(seen)).isEqualTo("system:mail");
    }

    @Test
    void headersCarryATenant() {
        ThreadLocal<String> tenant = new ThreadLocal<>();
        HeaderPropagator tenants = new HeaderPropagator() {
            @Override
            public void capture(Map<String, String> headers) {
                headers.put("tenant", tenant.get());
            }

            @Override
            public AutoCloseable restore(Map<String, String> headers) {
                tenant.set(headers.get("tenant"));
                return tenant::remove;
            }
        };
        EventBus bus = VertxEventBus.builder().headers(tenants).build();
        CompletableFuture<String> seen = new CompletableFuture<>();
        closedAfterTheTest(bus).subscribeAll(event -> seen.complete(tenant.get()));

        tenant.set("acme");
        bus.publish(Events.event("a1"));

        assertThat(await(seen)).isEqualTo("acme");
    }

    @Test
    void theBussSettings() {
        EventBus bus = VertxEventBus.builder()
                .buffer(BufferPolicy.bounded(10_000))
                .retry(RetryPolicy.exponential(Duration.ofMillis(50), 5))
                .publishTimeout(Duration.ofSeconds(2))
                .build();

        Subscription all = closedAfterTheTest(bus).subscribeAll(probe::handle);
        assertThat(all.options().buffer()).contains(bounded(10_000));
    }

    @Test
    void aSubscriptionsOptions() {
        EventBus bus = bus();
        Probe mailer = probe;

        SubscriptionOptions options = SubscriptionOptions.named("mail")
                .concurrency(16)
                .attemptTimeout(Duration.ofSeconds(10))
                .deduplicate(ProcessedEventStore.inMemory(100_000));
        bus.subscribe(Paid.class, options, mailer::handle);

        bus.publishAll(Collections.nCopies(2, paid("a", 1)));
        idle();
        assertThat(mailer.completed()).containsExactly("a1");
    }

    @Test
    void aBatchHandler() {
        EventBus bus = bus();
        List<Paid> ledger = new CopyOnWriteArrayList<>();

        bus.subscribeBatch(Paid.class, SubscriptionOptions.named("ledger").maxBatch(500), ledger::addAll);

        List<Paid> payments = List.of(paid("a", 1), paid("b", 1));
        bus.publishAll(payments);
        idle();
        assertThat(ledger).isEqualTo(payments);
    }

    @Test
    void aPropagator() {
        ThreadLocal<String> tenant = new ThreadLocal<>();

        ContextPropagator tenants = () -> {
            String captured = tenant.get();
            if (captured == null) {
                return null;
            }
            return () -> {
                tenant.set(captured);
                return tenant::remove;
            };
        };
        EventBus bus = VertxEventBus.builder().propagator(tenants).build();

        CompletableFuture<String> seen = new CompletableFuture<>();
        closedAfterTheTest(bus).subscribeAll(event -> seen.complete(tenant.get()));
        tenant.set("north");
        bus.publish(event("a1"));
        assertThat(await(seen)).isEqualTo("north");
    }

    @Test
    void aRetryPolicy() {
        RetryPolicy patient = RetryPolicy.exponential(Duration.ofSeconds(1), 10)
                .maxDelay(Duration.ofMinutes(1))
                .jitter(0.2)
                .abortOn(IllegalArgumentException.class);

        assertThat(patient.delayBefore(10)).isBetween(ofSeconds(48), ofSeconds(60));
    }

    @Test
    void findingAndRedrivingAStuckAggregate() {
        EventBus bus = bus();
        bus.subscribeAll(named("mail").retry(QUICKLY), probe.failTimes("order-421", 3)::handle);
        bus.publishAll(series("order-42", 1, 2));
        idle();
        List<String> lines = new ArrayList<>();

        Subscription mail = bus.subscription("mail").orElseThrow();
        for (StalledAggregate stuck : mail.stalled(20)) {
            lines.add(stuck.aggregateId() + " is " + stuck.state() + ", " + stuck.waiting() + " waiting");
        }

        List<DeadLetter> page = bus.deadLetters().list("mail", 100);
        long last = page.get(page.size() - 1).position();
        List<DeadLetter> nextPage = bus.deadLetters().list("mail", last, 100);

        mail.redrive("order-42").toCompletableFuture().join();

        assertThat(lines).containsExactly("order-42 is DEAD_LETTERED, 1 waiting");
        assertThat(page).hasSize(2);
        assertThat(nextPage).isEmpty();
        assertThat(probe.completed()).hasSize(2);
    }

    static final class ShippingVerticle extends VerticleBase {
        private final EventBus bus;
        private Subscription shipping;

        ShippingVerticle(EventBus bus) {
            this.bus = bus;
        }

        @Override
        public Future<?> start() {
            SubscriptionOptions options = SubscriptionOptions.named("shipping").concurrency(64);
            shipping =
                    bus.subscribeAsync(Paid.class, options, paid -> ship(paid).toCompletionStage());
            return Future.succeededFuture();
        }

        @Override
        public Future<?> stop() {
            return Future.fromCompletionStage(shipping.closeAsync(Duration.ofSeconds(10)), context);
        }

        private Future<Void> ship(Paid paid) {
            Shipped shipped = new Shipped(
                    EventMetadata.of("parcel-" + paid.aggregateId(), 1).causedBy(paid));
            return Future.fromCompletionStage(bus.publishAsync(shipped), context);
        }
    }

    @Test
    void aVerticle() {
        Vertx vertx = Vertx.vertx();
        EventBus bus = VertxEventBus.create(vertx);

        bus.subscribe(Shipped.class, probe::handle);
        await(vertx.deployVerticle(new ShippingVerticle(bus)).toCompletionStage());
        bus.publish(paid("a", 1));
        await(bus.whenIdle());
        await(vertx.close().toCompletionStage());
        assertThat(probe.completed()).containsExactly("parcel-a1");
    }
}
