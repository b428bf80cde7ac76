package io.domainbus.contract;

import static io.domainbus.BufferPolicy.dropping;
import static io.domainbus.BufferPolicy.sliding;
import static io.domainbus.BufferPolicy.unbounded;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.labels;
import static io.domainbus.contract.Events.series;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BufferPolicy;
import io.domainbus.DomainEvent;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionStats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Dropping and sliding buffers discard openly, and no buffer but a bounded one slows a publisher. */
abstract class LossyBufferRules extends QueuedScenario {
    LossyBufferRules(BusFixture fixture) {
        super(fixture);
        settings.publishTimeout = Duration.ZERO;
    }

    @Test
    void droppingDiscardsTheNewEvents() {
        assertOverflow(dropping(10), series("x", 11, 15), series("x", 0, 10));
    }

    @Test
    void slidingDiscardsTheOldestEventsThatHaveNotStarted() {
        List<DomainEvent> kept = new ArrayList<>(events("x0"));
        kept.addAll(series("x", 6, 15));

        assertOverflow(sliding(10), series("x", 1, 5), kept);
    }

    private void assertOverflow(BufferPolicy policy, List<DomainEvent> dropped, List<DomainEvent> kept) {
        Subscription mail = stuck(mail().buffer(policy));
        Probe audit = new Probe();
        subscribe(options("audit"), audit);

        series("x", 1, 15).forEach(bus()::publish);

        eventually(() -> assertThat(heard.dropped).containsExactlyElementsOf(labels(dropped)));
        probe.releaseAll();
        idle();
        assertThat(probe.completed()).isEqualTo(labels(kept));
        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(16, 11, 5, 0, 0, 0, 0));
        assertThat(audit.completed()).isEqualTo(labels(series("x", 1, 15)));
    }

    @Test
    void twoStuckSlidingSubscribersEachGetTheLatestEventOnce() {
        Probe other = new Probe().hold("x0");
        subscribe(options("other").buffer(sliding(1)), other);
        stuck(mail().buffer(sliding(1)));
        awaitStarted(other, "x0");

        publish("x1", "x2");
        probe.releaseAll();
        other.releaseAll();
        idle();

        assertThat(probe.completed()).containsExactly("x0", "x2");
        assertThat(other.completed()).containsExactly("x0", "x2");
    }

    @Test
    void slidingDiscardsTheOldestWhicheverAggregateItWaitsBehind() {
        subscribe(mail().buffer(sliding(2)).retry(TOMORROW), probe.fail("a1", "b1"));
        publish("a1", "b1");
        eventually(() -> assertThat(heard.retryDelays).hasSize(2));

        for (String label : List.of("b2", "a2", "a3", "b3")) {
            publish(label);
            linger();
        }

        eventually(() -> assertThat(heard.dropped).containsExactly("b2", "a2"));
    }

    @Test
    void aDeliveryThatIsBackingOffHasStartedAndTakesNoRoom() {
        subscribe(mail().buffer(dropping(1)).retry(TOMORROW), probe.fail("a1"));
        publish("a1");
        awaitStarted(probe, "a1");

        publish("b1");

        awaitCompleted(probe, "b1");
    }

    @Test
    void aBatchLargerThanASlidingBufferKeepsItsEnd() {
        stuck(mail().buffer(sliding(2)));

        bus().publishAll(series("x", 1, 5));
        probe.releaseAll();
        idle();

        assertThat(probe.completed()).containsExactly("x0", "x4", "x5");
    }

    @Test
    void anUnboundedBufferTakesWhateverComes() {
        Subscription mail = stuck(mail().buffer(unbounded()));

        Collections.nCopies(150_000, event("x1")).forEach(bus()::publish);

        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(150_001, 0, 0, 0, 0, 150_001, 0));
    }

    @Test
    void droppingKeepsThePartOfABatchThatFitsAndCountsTheRest() {
        Subscription mail = stuck(mail().buffer(dropping(2)));

        bus().publishAll(series("x", 1, 5));
        probe.releaseAll();
        idle();

        assertThat(probe.completed()).containsExactly("x0", "x1", "x2");
        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(6, 3, 3, 0, 0, 0, 0));
    }
}
