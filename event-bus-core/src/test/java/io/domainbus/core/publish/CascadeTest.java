package io.domainbus.core.publish;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.series;
import static io.domainbus.contract.OrderEvent.paid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.BufferFullException;
import io.domainbus.BusClosedException;
import io.domainbus.BusObserver;
import io.domainbus.DomainEvent;
import io.domainbus.EventHandler;
import io.domainbus.InlineHandlerException;
import io.domainbus.contract.OrderEvent;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.Probe;
import io.domainbus.core.OnSteppedTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What inline handlers do to the call that they run in. */
class CascadeTest extends OnSteppedTime {
    private final List<CompletionStage<Void>> settling = new ArrayList<>();

    @Test
    void theirPublishAndSettleCompletesWithTheWholeBatch() {
        subscribe(OrderEvent.class, named("audit"), probe.hold("a1"));
        inline("settles", this::settleAPayment);
        inline("settles too", this::settleAPayment);

        send(bus(), "a1");
        assertThat(probe.completed()).isEmpty();
        assertThat(settling).hasSize(2).allSatisfy(stage -> assertThat(stage).isNotDone());

        release(probe, "a1");
        assertThat(settling).allSatisfy(stage -> assertThat(stage).isCompleted());
    }

    @Test
    void anOuterPublishAndSettleWaitsForWhatTheyPublish() {
        subscribe(Paid.class, named("payments"), probe.hold("b1", "b2"));
        inline("bills", event -> {
            if (event.aggregateVersion() == 1) {
                bus().publish(paid("b", 1));
            } else {
                settling.add(bus().publishAndSettle(List.of(paid("b", 2))));
            }
        });

        for (int version = 1; version <= 2; version++) {
            CompletionStage<Void> outer = bus().publishAndSettle(events("a" + version));
            assertPending(outer);
            release(probe, "b" + version);
            assertThat(outer).isCompleted();
        }
        assertThat(settling.get(0)).isCompleted();
    }

    @Test
    void theirPublishAndSettleFailsIfAnotherOfThemDoes() {
        inline("settles", this::settleAPayment);
        inline("fails", probe.fail("a1")::handle);

        assertThatThrownBy(() -> publish("a1")).hasMessageStartingWith("An inline handler failed: 'fails' on");

        assertThat(failureOf(settling.get(0))).isInstanceOf(InlineHandlerException.class);
    }

    @Test
    void underPublishAndSettleTheyStillRunOnThePublishersThread() {
        List<Thread> threads = new ArrayList<>();
        inline("notes", event -> threads.add(Thread.currentThread()));

        bus().publishAndSettle(events("a1"));

        assertThat(threads).containsExactly(Thread.currentThread());
    }

    @Test
    void theMessageCountsAllFailuresAndDescribesFive() {
        probe.fail("a1");
        IntStream.rangeClosed(1, 6).forEach(i -> inline("h" + i, probe::handle));

        assertThatThrownBy(() -> publish("a1"))
                .hasMessageStartingWith("6 inline handlers failed: 'h1' on")
                .hasMessageContaining("; 'h5' on")
                .hasMessageNotContaining("'h6'");
    }

    @Test
    void oneThatIsClosedByAnEarlierOneIsNotCalledForThatEvent() {
        inline("closes", event -> bus().subscription("closed").orElseThrow().close());
        inline("closed", probe::handle);

        publish("a1");

        assertThat(probe.started()).isEmpty();
    }

    @Test
    void anInterruptThatEndsOneStaysWithThePublisherAndObserversHearOfTheFailure() {
        List<Throwable> heard = new ArrayList<>();
        bus().observe(new BusObserver() {
            @Override
            public void onFailure(String subscription, DomainEvent event, Throwable error) {
                heard.add(error);
            }
        });
        inline("sleeps", event -> {
            throw event.aggregateVersion() == 1 ? new IllegalStateException() : new InterruptedException();
        });
        assertThatThrownBy(() -> publish("a1")).isInstanceOf(InlineHandlerException.class);
        assertThat(Thread.interrupted()).isFalse();

        assertThatThrownBy(() -> publish("a2")).isInstanceOf(InlineHandlerException.class);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(heard).hasExactlyElementsOfTypes(IllegalStateException.class, InterruptedException.class);
    }

    @Test
    void theirCountsOutliveTheRoutesThatKeptThem() {
        inline("counted", probe::handle);

        for (int i = 1; i <= 3; i++) {
            publish("a" + i);
            inline("changes the routes " + i, event -> {});
            System.gc();
        }

        assertThat(bus().subscription("counted").orElseThrow().stats().handled())
                .isEqualTo(3);
    }

    @Test
    void underPublishAndSettleOneThatFailsIsCalledOnce() {
        inline("fails", probe.fail("a1")::handle);

        await(bus().publishAndSettle(events("a1")));

        assertThat(probe.started()).containsExactly("a1");
    }

    @Test
    void aFailureThatAClosedOneCannotStoreFailsThePublishAndSettle() {
        inline(
                "quits",
                probe.fail("a1")
                        .on(
                                "a1",
                                () -> bus().subscription("quits").orElseThrow().close())::handle);

        assertThat(failureOf(bus().publishAndSettle(events("a1")))).isInstanceOf(BusClosedException.class);
    }

    @Test
    void theirCallsAreCountedFromHundredsOfThreads() throws InterruptedException {
        inline("counted", event -> {});

        for (DomainEvent event : series("a", 1, 300)) {
            Thread publisher = new Thread(() -> bus().publish(event));
            publisher.start();
            publisher.join();
        }

        assertThat(bus().subscription("counted").orElseThrow().stats().handled())
                .isEqualTo(300);
    }

    @Test
    void aRefusalCarriesTheirFailure() {
        subscribe(Placed.class, named("full").buffer(bounded(1)), new Probe().hold("x0"));
        inline("fails", probe.fail("a1")::handle);
        publish("x0");

        CompletionStage<Void> call = bus().publishAsync(event("a1"));
        time.pass(Duration.ofSeconds(30));

        Throwable refusal = failureOf(call);
        assertThat(refusal).isInstanceOf(BufferFullException.class);
        assertThat(refusal.getSuppressed()).singleElement().isInstanceOf(InlineHandlerException.class);
    }

    private void settleAPayment(DomainEvent cause) {
        settling.add(bus().publishAndSettle(List.of(paid(cause.aggregateId(), 2))));
    }

    private void inline(String name, EventHandler<DomainEvent> handler) {
        bus().subscribe(Placed.class, named(name).inline(), handler);
    }
}
