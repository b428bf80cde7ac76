package io.domainbus.micrometer;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.core.annotation.TodoEvent.completed;
import static io.domainbus.core.annotation.TodoEvent.created;
import static io.domainbus.core.annotation.TodoEvent.deleted;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.BufferPolicy;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.Health;
import io.domainbus.InlineHandlerException;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.core.JdkEventBus;
import io.domainbus.core.annotation.OnARealBus;
import io.domainbus.core.annotation.TodoEvent;
import io.domainbus.spi.Operable;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.search.RequiredSearch;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventBusMetricsTest extends OnARealBus {
    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final EventBusMetrics metrics = new EventBusMetrics(bus);

    private RequiredSearch meter(String name, String subscription) {
        return registry.get("domainbus." + name).tag("subscription", subscription);
    }

    private List<Integer> counts(String subscription, String... names) {
        return Stream.of(names)
                .map(name -> (int) meter(name, subscription).functionCounter().count())
                .toList();
    }

    @Test
    void eachOutcomeHasItsCounterAndEachAttemptIsTimed() {
        metrics.bindTo(registry);
        bus.subscribeAll(named("mail").retry(RetryPolicy.fixed(Duration.ZERO, 4)), event -> {
            if (event instanceof TodoEvent.Ended) {
                throw new IOException("down");
            }
        });

        deliver(created(), completed(), deleted());

        assertThat(counts("mail", "accepted", "handled", "dead.lettered", "retried", "dropped", "failed"))
                .containsExactly(3, 1, 2, 4, 0, 0);
        Timer time = meter("handler.time", "mail").timer();
        assertThat(time.count()).isEqualTo(6);
        assertThat(time.totalTime(NANOSECONDS)).isPositive();
    }

    @Test
    void lettersAreThoseThatWaitNow() {
        metrics.bindTo(registry);
        Subscription mail = bus.subscribeAll(named("mail").retry(RetryPolicy.none()), event -> {
            throw new IOException("down");
        });
        DomainEvent event = created();

        deliver(event);
        assertThat(meter("letters", "mail").gauge().value()).isOne();
        assertThat(registry.get("domainbus.unwell").gauge().value()).isOne();

        mail.discard(event.eventId()).toCompletableFuture().join();
        assertThat(meter("letters", "mail").gauge().value()).isZero();
        assertThat(registry.get("domainbus.unwell").gauge().value()).isZero();
    }

    @Test
    void lagAndTheOutboxComeFromTheSources() {
        metrics.bindTo(registry);
        bus.subscribeAll(named("mail"), event -> {});
        assertThat(registry.get("domainbus.outbox.size").gauge().value()).isNaN();

        ((Operable) bus)
                .watch(() -> new Health(
                        List.of(new Health.OfSubscription(
                                "mail", List.of(), new Health.Lag(7, Duration.ofSeconds(3)), 0, Optional.empty(), 0)),
                        List.of(new Health.OfSource(
                                Health.OfSource.Kind.OUTBOX,
                                "outbox",
                                List.of(),
                                new Health.Lag(9, Duration.ofSeconds(4)),
                                Optional.empty()))));

        assertThat(registry.get("domainbus.outbox.size").gauge().value()).isEqualTo(9);
        assertThat(registry.get("domainbus.outbox.age").timeGauge().value(TimeUnit.SECONDS))
                .isEqualTo(4);
        assertThat(meter("lag", "mail").gauge().value()).isEqualTo(7);
        assertThat(meter("lag.time", "mail").timeGauge().value(TimeUnit.SECONDS))
                .isEqualTo(3);
    }

    @Test
    void inlineCallsAreCountedAndTimed() {
        metrics.bindTo(registry);
        bus.subscribeAll(named("check").inline(), event -> assertThat(event).isInstanceOf(TodoEvent.Created.class));

        bus.publish(created());
        assertThatThrownBy(() -> bus.publish(completed())).isInstanceOf(InlineHandlerException.class);

        assertThat(counts("check", "accepted", "handled", "failed")).containsExactly(2, 1, 1);
        assertThat(meter("handler.time", "check").timer().count()).isEqualTo(2);
    }

    @Test
    void aBacklogShowsItsSizeAgeAndDrops() throws InterruptedException {
        metrics.bindTo(registry);
        CountDownLatch started = new CountDownLatch(1);
        CompletableFuture<Void> gate = new CompletableFuture<>();
        bus.subscribeAsync(DomainEvent.class, named("slow").buffer(BufferPolicy.dropping(1)), event -> {
            started.countDown();
            return gate;
        });
        Clock twoHoursAgo = Clock.offset(Clock.systemUTC(), Duration.ofHours(-2));
        bus.publish(new TodoEvent.Created(EventMetadata.of("todo-1", 1, twoHoursAgo)));
        started.await();
        bus.publishAll(List.of(completed(), deleted()));

        assertThat(meter("pending", "slow").gauge().value()).isEqualTo(2);
        assertThat(meter("pending.age", "slow").timeGauge().value(HOURS)).isBetween(1.9, 3.0);

        gate.complete(null);
        awaitIdle();
        assertThat(counts("slow", "handled", "dropped")).containsExactly(2, 1);
        assertThat(meter("pending", "slow").gauge().value()).isZero();
        assertThat(meter("pending.age", "slow").timeGauge().value()).isZero();
    }

    @Test
    void metersFollowSubscriptionsThatComeAndGo() {
        Subscription early = bus.subscribeAll(named("mail"), event -> {});
        deliver(created(), completed());
        metrics.bindTo(registry);
        assertThat(counts("mail", "handled")).containsExactly(2);

        early.close();
        assertThat(registry.getMeters()).isEmpty();

        bus.subscribeAll(named("mail"), event -> {});
        deliver(deleted());
        assertThat(counts("mail", "handled")).containsExactly(1);

        bus.close();
        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void theSubscriptionIsTheOnlyTag() {
        metrics.bindTo(registry);
        bus.subscribeAll(named("mail"), event -> {
            throw new IOException("down");
        });

        deliver(created(), completed());

        assertThat(registry.getMeters())
                .hasSize(15)
                .filteredOn(meter -> !meter.getId().getTags().isEmpty())
                .hasSize(12)
                .allSatisfy(
                        meter -> assertThat(meter.getId().getTags()).containsExactly(Tag.of("subscription", "mail")));
    }

    @Test
    void bindingTwiceCountsOnceAndClosingEndsIt() {
        metrics.bindTo(registry);
        metrics.bindTo(registry);
        bus.subscribeAll(named("mail"), event -> {});
        Timer time = meter("handler.time", "mail").timer();
        deliver(created());

        metrics.close();
        bus.subscribeAll(named("late"), event -> {});
        deliver(completed());

        assertThat(time.count()).isOne();
        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void tagsKeepTwoBusesApartInOneRegistry() {
        try (EventBus other = JdkEventBus.create()) {
            new EventBusMetrics(bus, Tags.of("bus", "orders")).bindTo(registry);
            new EventBusMetrics(other, Tags.of("bus", "billing")).bindTo(registry);
            bus.subscribeAll(named("mail"), event -> {});
            other.subscribeAll(named("mail"), event -> {});

            deliver(created());

            assertThat(meter("handled", "mail")
                            .tag("bus", "orders")
                            .functionCounter()
                            .count())
                    .isOne();
            assertThat(meter("handled", "mail")
                            .tag("bus", "billing")
                            .functionCounter()
                            .count())
                    .isZero();
        }
    }
}
