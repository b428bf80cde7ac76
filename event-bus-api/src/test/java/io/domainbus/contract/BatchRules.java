package io.domainbus.contract;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.label;
import static io.domainbus.contract.Events.labels;
import static io.domainbus.contract.Events.series;
import static io.domainbus.contract.OrderEvent.paid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.BufferPolicy;
import io.domainbus.DomainEvent;
import io.domainbus.EventSubscriber;
import io.domainbus.HeaderPropagator;
import io.domainbus.ProcessedEventStore;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscribe;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.SubscriptionStats;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A batch handler gets whatever waits, under all the rules of any other. */
@SuppressWarnings("UnusedMethod") // the bus finds the annotated ones
abstract class BatchRules extends BusScenario {
    private final List<String> calls = new CopyOnWriteArrayList<>();
    private final List<String> handled = new CopyOnWriteArrayList<>();
    private final Set<String> poisoned = ConcurrentHashMap.newKeySet();

    BatchRules(BusFixture fixture) {
        super(fixture);
    }

    private void handle(List<? extends DomainEvent> events) {
        List<String> labels = labels(events);
        calls.add(String.join(" ", labels));
        if (!Collections.disjoint(labels, poisoned)) {
            throw new IllegalStateException("poison");
        }
        handled.addAll(labels);
    }

    private Subscription batches(SubscriptionOptions options) {
        return bus().subscribeBatch(Placed.class, options, this::handle);
    }

    @Test
    void aLoneEventWaitsForNoOther() {
        batches(named("view"));

        publish("a1");
        idle();

        assertThat(calls).containsExactly("a1");
    }

    @Test
    void whatWaitsComesInAcceptanceOrderUpToTheLimit() {
        Subscription view = batches(named("view").maxBatch(4));

        bus().publishAll(events("a1", "b1", "a2", "c1", "b2", "a3"));
        idle();

        assertThat(calls).containsExactly("a1 b1 a2 c1", "b2 a3");
        assertThat(view.stats()).isEqualTo(new SubscriptionStats(6, 6, 0, 0, 0, 0, 0));
    }

    @Test
    void theEventAtFaultIsFoundAndRetriedAloneAndParksItsAggregateOnly() {
        Subscription view = batches(named("view").retry(QUICKLY));
        poisoned.add("b2");

        bus().publishAll(events("a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3"));
        idle();

        assertThat(handled)
                .containsExactlyInAnyOrder("a1", "a2", "a3", "b1", "c1", "c2")
                .containsSubsequence("a1", "a2", "a3");
        assertThat(calls).filteredOn("b2"::equals).hasSize(3);
        assertThat(lettered(view)).containsExactly("b2", "b3");
        assertThat(letters(view).get(0).retryCount()).isEqualTo(2);
        assertThat(heard.failures).hasSize(3);
        assertThat(view.stats()).isEqualTo(new SubscriptionStats(8, 6, 0, 2, 0, 0, 2));

        poisoned.clear();
        await(view.redrive("b"));
        assertThat(handled).endsWith("b2", "b3");
    }

    @Test
    void oneBadEventInAHundredCostsFewCalls() {
        batches(named("view").retry(RetryPolicy.none()).continueAfterDeadLetter());
        poisoned.add("a61");

        bus().publishAll(series("a", 1, 100));
        idle();

        assertThat(handled)
                .hasSize(99)
                .isSortedAccordingTo(Comparator.comparing(label -> event(label).aggregateVersion()));
        assertThat(calls).hasSizeLessThan(20);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void atAnyConcurrencyEachAggregateIsInOneCallAtATimeAndInOrder(int seed) {
        Random random = new Random(seed);
        Map<String, Long> versions = new ConcurrentHashMap<>();
        Set<String> busy = ConcurrentHashMap.newKeySet();
        Set<UUID> failOnce = ConcurrentHashMap.newKeySet();
        Queue<String> faults = new ConcurrentLinkedQueue<>();
        Subscription view = bus().subscribeBatch(
                        Placed.class, named("view").concurrency(4).maxBatch(7).retry(QUICKLY), events -> {
                            List<String> aggregates = events.stream()
                                    .map(Placed::aggregateId)
                                    .distinct()
                                    .toList();
                            aggregates.stream()
                                    .filter(id -> !busy.add(id))
                                    .forEach(id -> faults.add(id + " is in two calls"));
                            boolean fails = events.stream().anyMatch(event -> failOnce.contains(event.eventId()));
                            for (Placed event : fails ? List.<Placed>of() : events) {
                                if (versions.merge(event.aggregateId(), 1L, Long::sum) != event.aggregateVersion()) {
                                    faults.add(label(event) + " is out of order");
                                }
                            }
                            aggregates.forEach(busy::remove);
                            if (fails
                                    && (events.size() > 1
                                            || failOnce.remove(events.get(0).eventId()))) {
                                throw new IllegalStateException("once");
                            }
                        });
        Map<String, Long> published = new HashMap<>();

        for (int call = 0; call < 60; call++) {
            List<DomainEvent> events = random.ints(1 + random.nextInt(20), 0, 9)
                    .mapToObj(number -> "order-" + number)
                    .<DomainEvent>map(id -> OrderEvent.placed(id, published.merge(id, 1L, Long::sum)))
                    .toList();
            events.stream().filter(event -> random.nextInt(40) == 0).forEach(event -> failOnce.add(event.eventId()));
            bus().publishAll(events);
        }
        idle();

        assertThat(faults).isEmpty();
        assertThat(versions).isEqualTo(published);
        assertThat(view.stats().retries()).isPositive();
    }

    @Test
    void aCallSettlesWhenItsBatchHas() {
        batches(named("view"));

        await(bus().publishAndSettle(events("a1", "b1", "a2")));

        assertThat(calls).containsExactly("a1 b1 a2");
    }

    @Test
    void duplicatesAreLeftOutOfTheBatch() {
        Subscription view = batches(named("view").deduplicate(ProcessedEventStore.inMemory(10)));
        List<DomainEvent> events = events("a1", "a2");
        await(bus().publishAndSettle(events.subList(0, 1)));

        await(bus().publishAndSettle(List.of(events.get(0), events.get(1), events.get(1))));
        await(bus().publishAndSettle(events));

        assertThat(calls).containsExactly("a1", "a2");
        assertThat(view.stats().handled()).isEqualTo(6);
    }

    @Test
    void anInterceptorStandsAroundTheWholeBatch() {
        settings.interceptors.add(call -> {
            calls.add("around " + labels(call.events()));
            return call.proceed();
        });
        batches(named("view"));

        await(bus().publishAndSettle(events("a1", "b1")));

        assertThat(calls).containsExactly("around [a1, b1]", "a1 b1");
    }

    @Test
    void eventsShareABatchOnlyIfTheirHeadersDifferInNothingButTheTrace() {
        Map<String, String> current = new HashMap<>();
        settings.headers.add(new HeaderPropagator() {
            @Override
            public void capture(Map<String, String> headers) {
                headers.putAll(current);
            }

            @Override
            public AutoCloseable restore(Map<String, String> headers) {
                calls.add(new TreeMap<>(headers).toString());
                return () -> {};
            }
        });
        CompletableFuture<Void> first = new CompletableFuture<>();
        bus().register(new Object() {
            @Subscribe
            CompletionStage<?> on(List<Placed> events) {
                handle(events);
                return first;
            }
        });
        publish("z1");
        eventually(() -> assertThat(calls).hasSize(1));

        for (String label : List.of("a1", "a2", "b1")) {
            current.putAll(Map.of("tenant", label.substring(0, 1), "traceparent", label));
            publish(label);
        }
        first.complete(null);
        idle();

        assertThat(calls).containsExactly("z1", "{tenant=a}", "a1 a2", "{tenant=b, traceparent=b1}", "b1");
    }

    @Test
    void aSubscribersBatchEndsWhereAnotherMethodsEventComes() {
        @EventSubscriber(maxBatch = 3)
        class View {
            @Subscribe
            void on(List<? extends Placed> events) {
                handle(events);
            }

            @Subscribe
            void on(Paid event) {
                calls.add("paid " + label(event));
            }
        }
        bus().register(new View());

        bus().publishAll(List.of(
                event("a1"),
                event("b1"),
                paid("a", 2),
                paid("b", 2),
                event("a3"),
                event("a4"),
                event("a5"),
                event("a6")));
        idle();

        assertThat(calls).containsExactly("a1 b1", "paid a2", "paid b2", "a3 a4 a5", "a6");
    }

    @Test
    void aBatchThatHangsIsExplainedForEachAggregateAndReportedAtTheClose() {
        Subscription view = bus().register(new Object() {
            @Subscribe
            CompletionStage<?> on(List<Placed> events) {
                handle(events);
                return new CompletableFuture<>();
            }
        });

        bus().publishAll(events("a1", "b1", "a2"));

        eventually(() ->
                assertThat(view.stalled(9)).map(stall -> label(stall.event())).containsExactly("a1", "b1"));
        assertThat(undelivered(await(bus().closeAsync(Duration.ZERO)))).containsExactlyInAnyOrder("a1", "a2", "b1");
    }

    @Test
    void aBatchHandlerCannotBeInlineAndAListMustHoldEvents() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> batches(named("view").inline()))
                .withMessageContaining("batches");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus().register(new Object() {
                    @Subscribe
                    void on(List<String> texts) {
                        calls.addAll(texts);
                    }
                }))
                .withMessageContaining("java.lang.String, which is not a DomainEvent");
    }

    @Test
    void anEventThatDidNotFitTheBatchIsStillTheFirstToSlideOut() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        Object subscriber = new Object() {
            @Subscribe
            CompletionStage<?> on(List<Placed> events) {
                handle(events);
                return gate;
            }

            @Subscribe
            CompletionStage<?> on(Paid unused) {
                return gate;
            }
        };
        bus().register(subscriber, options -> options.buffer(BufferPolicy.sliding(2)));
        bus().publishAll(List.of(event("a1"), paid("b", 1)));
        eventually(() -> assertThat(calls).hasSize(1));

        publish("c1", "d1");

        eventually(() -> assertThat(heard.dropped).containsExactly("b1"));
    }
}
