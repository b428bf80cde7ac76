package io.domainbus.core.dispatch;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.OrderEvent.paid;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.RetryPolicy;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import io.domainbus.contract.FlakyQueue;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.Probe;
import io.domainbus.core.OnSteppedTime;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

class DiagnosisTest extends OnSteppedTime {
    private final FlakyQueue queue = new FlakyQueue();
    private final EventBus bus = busWith(queue);

    @Test
    void aRefusalNamesTheBufferThatTheSubscriptionIsPausedFor() {
        bus.subscribeAsync(Paid.class, named("payments").buffer(bounded(1)), new Probe().hold("a1")::handleAsync);
        mail(probe.onEach(event -> bus.publish(paid("a", event.aggregateVersion()))));
        send(bus, "a1", "a2", "a3");

        assertThat(refusal()).contains("It is paused until there is room in subscription 'payments'");
    }

    @Test
    void aRefusalSaysThatTheLettersCannotBeRead() {
        queue.add(new DeadLetter("mail", event("z1"), Optional.empty(), Instant.EPOCH, 0, 0, true, Map.of()));
        queue.failWhen("backlogs"::equals);
        mail(probe);
        send(bus, "a1");

        assertThat(refusal()).contains("waiting to read its parked aggregates");
    }

    @Test
    void aRefusalBlamesWhatHoldsAPlaceAndNotAnOlderDeadLetter() {
        mail(probe.fail("a1", "b1"));
        send(bus, "a1");
        time.pass(ofSeconds(1));
        queue.failWhen("add"::equals);
        DomainEvent holding = event("b1");
        bus.publish(holding);

        assertThat(refusal()).contains(holding.eventId().toString(), "the dead-letter queue has not taken");
    }

    @Test
    void aRedriveThatRunsLongIsListedOnceFromWhenItStarted() {
        Subscription mail = mail(probe.fail("a1"));
        send(bus, "a1", "a2");
        time.pass(ofSeconds(10));
        probe.hold("a1");
        Instant started = time.clock().instant();

        mail.redrive("a");
        time.pass(ofSeconds(2));

        assertThat(mail.stalled(10)).singleElement().satisfies(stall -> {
            assertThat(stall.state()).isEqualTo(StalledAggregate.State.RUNNING_LONG);
            assertThat(stall.since()).isEqualTo(started);
            assertThat(stall.waiting()).isEqualTo(1);
        });
    }

    @Test
    void anEventFromTheFutureHasNoAge() {
        Subscription mail = mail(probe.hold("a1"));

        bus.publish(new Placed(EventMetadata.of("a", 1, Clock.offset(time.clock(), ofHours(1))), "teapot"));

        assertThat(mail.oldestPendingAge()).isZero();
    }

    private Subscription mail(Probe handler) {
        Subscription mail = bus.subscribeAsync(
                Placed.class, named("mail").buffer(bounded(1)).retry(RetryPolicy.none()), handler::handleAsync);
        rest();
        return mail;
    }

    private String refusal() {
        rest();
        CompletionStage<Void> call = bus.publishAsync(event("z1"));
        time.pass(ofSeconds(30));
        return failureOf(call).getMessage();
    }
}
