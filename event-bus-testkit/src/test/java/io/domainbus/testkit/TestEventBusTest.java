package io.domainbus.testkit;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.testkit.TodoEvent.archived;
import static io.domainbus.testkit.TodoEvent.completed;
import static io.domainbus.testkit.TodoEvent.created;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.BufferFullException;
import io.domainbus.BufferPolicy;
import io.domainbus.BusClosedException;
import io.domainbus.DomainEvent;
import io.domainbus.InlineHandlerException;
import io.domainbus.ProcessedEventStore;
import io.domainbus.Registration;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.testkit.TodoEvent.TodoCompleted;
import io.domainbus.testkit.TodoEvent.TodoCreated;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class TestEventBusTest {
    private final TestEventBus bus = TestEventBus.create();
    private final List<String> calls = new ArrayList<>();

    @Test
    void aWholeCascadeHasRunWhenPublishReturnsAndNoneOfItInsideAHandlersCall() {
        bus.subscribe(TodoCreated.class, event -> {
            bus.publish(completed("a"));
            calls.add("created");
        });
        bus.subscribe(TodoCompleted.class, event -> calls.add("completed"));

        bus.publish(created("a"));

        assertThat(calls).containsExactly("created", "completed");
    }

    @Test
    void noQueuedHandlerRunsInsideAnInlineHandlersCallOrRead() {
        bus.subscribe(TodoCreated.class, named("inline").inline(), event -> {
            bus.publish(completed("a"));
            calls.add("inline saw " + bus.published().size());
        });
        bus.subscribeAll(event -> calls.add("queued"));
        bus.scheduler().loop().execute(() -> calls.add("task"));

        bus.publish(created("a"));

        assertThat(calls).containsExactly("inline saw 0", "task", "queued", "queued");
    }

    @Test
    void itStartsNoThread() {
        long started = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
        bus.subscribeAll(named("many").concurrency(8), event -> calls.add("blocking"));
        bus.subscribeAsync(DomainEvent.class, event -> CompletableFuture.failedStage(new IOException()));

        bus.publish(created("a"));
        bus.close();

        assertThat(calls).containsExactly("blocking");
        assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount())
                .isEqualTo(started);
    }

    @Test
    void publishedIsInTheOrderThatASubscriberGets() {
        List<DomainEvent> received = new ArrayList<>();
        bus.subscribe(
                TodoCreated.class, named("inline").inline(), event -> bus.publish(completed(event.aggregateId())));
        bus.subscribe(TodoCompleted.class, event -> bus.publish(archived(event.aggregateId())));
        bus.subscribeAll(received::add);

        bus.publishAll(List.of(created("a"), created("b")));

        assertThat(bus.published()).hasSize(6).isEqualTo(received);
        assertThat(bus.published(TodoCompleted.class))
                .extracting(DomainEvent::aggregateId)
                .containsExactly("a", "b");
    }

    @Test
    void aWaitingCallIsPublishedWhenItIsAcceptedAndARefusedOneNever() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        bus.subscribeAsync(TodoCreated.class, named("stuck").buffer(BufferPolicy.bounded(1)), event -> gate);
        bus.publish(created("first"));

        assertThatThrownBy(() -> bus.publish(created("timed out"))).isInstanceOf(BufferFullException.class);
        CompletionStage<Void> waiting = bus.publishAsync(created("waited"));
        bus.publish(completed("overtook"));
        gate.complete(null);
        bus.close();
        assertThatThrownBy(() -> bus.publish(created("late"))).isInstanceOf(BusClosedException.class);

        assertThat(waiting).isCompleted();
        assertThat(bus.published()).extracting(DomainEvent::aggregateId).containsExactly("first", "overtook", "waited");
    }

    @Test
    void anEventWhoseInlineHandlerFailedIsPublishedAndQueuedHandlersHaveRun() {
        bus.subscribeAll(named("inline").inline(), event -> {
            throw new IOException();
        });
        bus.subscribeAll(event -> calls.add("queued"));

        assertThatThrownBy(() -> bus.publish(created("a"))).isInstanceOf(InlineHandlerException.class);

        assertThat(calls).containsExactly("queued");
        assertThat(bus.published()).hasSize(1);
    }

    @Test
    void clearPublishedForgetsTheSetUp() {
        bus.publish(created("a"));
        bus.clearPublished();
        bus.publish(completed("a"));

        assertThat(bus.published()).singleElement().isInstanceOf(TodoCompleted.class);
    }

    @Test
    void aReadRunsWhatTheTestItselfSetOff() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        Subscription subscription = bus.subscribeAsync(DomainEvent.class, event -> gate);
        bus.publishAll(List.of(created("a"), completed("a")));
        assertThat(subscription.stats().handled()).isZero();

        gate.complete(null);

        assertThat(subscription.stats().handled()).isEqualTo(2);
    }

    @Test
    void aSubscriptionFailsOnDemandWithoutItsHandlerAndRecoversOnRedrive() {
        Subscription mail = bus.subscribeAll(named("mail").retry(RetryPolicy.none()), event -> calls.add("mail"));
        bus.subscribeAll(named("other"), event -> calls.add("other"));
        IOException down = new IOException("down");

        Registration outage = bus.fail("mail", down);
        bus.publish(created("a"));
        outage.close();
        assertThat(calls).containsExactly("other");

        assertThat(mail.redriveAll()).isCompleted();
        assertThat(calls).containsExactly("other", "mail");
        assertThat(bus.failures()).extracting(HandlerFailure::error).containsExactly(down);
    }

    @Test
    void failNextFailsThatManyAttempts() {
        Subscription mail = bus.subscribeAll(named("mail"), event -> calls.add("mail"));
        bus.failNext("mail", 2);

        bus.publish(created("a"));
        bus.advance(Duration.ofSeconds(1));

        assertThat(calls).containsExactly("mail");
        assertThat(mail.stats().retries()).isEqualTo(2);
    }

    @Test
    void failingAnUnknownSubscriptionNamesTheKnownOnes() {
        bus.subscribeAll(named("mail"), event -> {});

        assertThatThrownBy(() -> bus.fail("male")).hasMessage("No subscription is named 'male'; the bus has [mail]");
    }

    @Test
    void redeliveryExposesAHandlerThatIsNotIdempotent() {
        bus.subscribe(TodoCreated.class, event -> bus.publish(completed("a")));
        bus.subscribe(
                TodoCreated.class, named("once").deduplicate(ProcessedEventStore.inMemory(8)), e -> calls.add("once"));
        TodoCreated event = created("a");

        bus.publish(event);
        bus.redeliver(event);

        assertThat(calls).containsExactly("once");
        assertThat(bus.published(TodoCreated.class)).hasSize(1);
        assertThat(bus.published(TodoCompleted.class)).hasSize(2);
    }

    @Test
    void eachOfManyThreadsFindsItsCascadeDone() throws Exception {
        Set<String> done = ConcurrentHashMap.newKeySet();
        bus.subscribe(TodoCreated.class, event -> bus.publish(completed(event.aggregateId())));
        bus.subscribe(TodoCompleted.class, event -> done.add(event.aggregateId()));
        List<Callable<Boolean>> publishers = IntStream.range(0, 2000)
                .<Callable<Boolean>>mapToObj(i -> () -> {
                    bus.publish(created("todo-" + i));
                    return done.contains("todo-" + i);
                })
                .toList();

        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (Future<Boolean> sawItsOwn : threads.invokeAll(publishers)) {
                assertThat(sawItsOwn.get()).isTrue();
            }
        } finally {
            threads.shutdown();
        }
        assertThat(bus.published()).hasSize(4000);
    }

    @Test
    void aReadDoesNotWaitForAnotherThreadsHandler() throws InterruptedException {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        Subscription subscription = bus.subscribeAll(event -> {
            entered.countDown();
            release.await();
        });
        Thread publisher = new Thread(() -> bus.publish(created("a")));
        publisher.start();
        entered.await();

        assertThat(subscription.stats().pending()).isEqualTo(1);
        assertThat(bus.published()).hasSize(1);
        release.countDown();
        publisher.join();
    }

    @Test
    void theTestsMdcReachesOnlyTheEventsPublishedUnderIt() {
        bus.subscribeAll(named("mail"), event -> calls.add(event.aggregateId() + " " + MDC.get("user")));
        bus.failNext("mail", 1);
        bus.publish(created("before"));

        MDC.put("user", "ada");
        try {
            bus.publish(created("under"));
            bus.advance(Duration.ofSeconds(1));
            assertThat(MDC.get("user")).isEqualTo("ada");
        } finally {
            MDC.clear();
        }
        assertThat(calls).containsExactly("under ada", "before null");
    }
}
