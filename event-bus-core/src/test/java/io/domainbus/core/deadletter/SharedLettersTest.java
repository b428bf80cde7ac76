package io.domainbus.core.deadletter;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.HandlerError;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.contract.OrderEvent.Placed;
import io.domainbus.contract.Probe;
import io.domainbus.contract.SharedQueue;
import io.domainbus.core.OnSteppedTime;
import io.domainbus.spi.Feed;
import io.domainbus.spi.HandlerErrors;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Letters that another run or instance has stored, or has taken away. */
class SharedLettersTest extends OnSteppedTime {
    private static final Duration HEALING = ofSeconds(31);

    private final SharedQueue queue = new SharedQueue();
    private final EventBus here = busWith(queue);

    @ParameterizedTest
    @CsvSource({"true, 1, 1, true", "true, 0, 1, false", "true, 1, 0, false", "false, 0, 1, true"})
    void aSuccessorRedrivesByItselfOnlyWhereBothPoliciesRetried(
            boolean failed, int retried, int retries, boolean heals) {
        store("a1", failed, retried);
        mail(here, retries == 0 ? RetryPolicy.none() : QUICKLY, probe);

        send(here, "a2");
        time.pass(HEALING);

        assertThat(probe.completed()).isEqualTo(heals ? List.of("a1", "a2") : List.of());
    }

    @Test
    void anEventIsNotParkedBehindALetterThatHasGone() {
        DomainEvent dead = store("a1", true, 0);
        mail(here, QUICKLY, probe);
        queue.remove("mail", dead.eventId());

        send(here, "a2");

        assertThat(probe.completed()).containsExactly("a2");
    }

    @Test
    void aNewOwnerForgetsTheLettersThatHaveGone() {
        DomainEvent dead = store("a1", true, 0);
        Subscription mail = mail(here, QUICKLY, probe);
        assertThat(mail.stalled(10)).hasSize(1);
        queue.remove("mail", dead.eventId());

        Feed.into(here).own(id -> true);
        rest();

        assertThat(mail.stalled(10)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theInstanceWhereAnEventDiedAsksTheOwnerToRedriveAndLearnsTheOutcome(boolean succeeds) {
        EventBus owner = busWith(queue);
        Probe owners = succeeds ? new Probe() : new Probe().fail("a1");
        mail(owner, QUICKLY, owners);
        Feed.into(owner).own(id -> true);
        Subscription mail = mail(here, QUICKLY, probe.fail("a1"));
        Feed.into(here);

        send(here, "a1", "a2");
        time.pass(HEALING);

        assertThat(owners.started()).isEqualTo(succeeds ? List.of("a1", "a2") : List.of("a1", "a1", "a1"));
        assertThat(mail.stalled(10)).hasSize(succeeds ? 0 : 1);
    }

    @Test
    void lettersThatCannotBeReadAreAskedForLessAndLessOften() {
        queue.failWhen("backlogs"::equals);
        mail(here, QUICKLY, probe);

        time.pass(ofMillis(100 + 200 + 400 + 800));

        assertThat(queue.refusals()).isEqualTo(5);
    }

    private Subscription mail(EventBus bus, RetryPolicy retry, Probe handler) {
        Subscription mail = bus.subscribeAsync(Placed.class, named("mail").retry(retry), handler::handleAsync);
        rest();
        return mail;
    }

    private DomainEvent store(String label, boolean failed, int retryCount) {
        DomainEvent event = event(label);
        Optional<HandlerError> error = Optional.of(HandlerErrors.of("mail", event, new IllegalStateException()))
                .filter(any -> failed);
        queue.add(new DeadLetter("mail", event, error, time.clock().instant(), retryCount));
        return event;
    }
}
