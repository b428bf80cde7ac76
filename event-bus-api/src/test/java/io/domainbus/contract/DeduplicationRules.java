package io.domainbus.contract;

import static io.domainbus.contract.Events.event;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.ProcessedEventStore;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionStats;
import io.domainbus.contract.OrderEvent.Shipped;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A subscription can skip what it has already handled. */
abstract class DeduplicationRules extends QueuedScenario {
    private final ProcessedEventStore store = ProcessedEventStore.inMemory(100);
    private final DomainEvent a1 = event("a1");

    DeduplicationRules(BusFixture fixture) {
        super(fixture);
    }

    @Test
    void aRepeatedEventIdIsSkippedAndCountsAsHandled() {
        Subscription mail = subscribe(mail().deduplicate(store), probe);

        bus().publishAll(List.of(a1, a1, new Shipped(a1.metadata()), event("a1")));
        idle();

        assertThat(probe.started()).containsExactly("a1", "a1");
        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(4, 4, 0, 0, 0, 0, 0));
    }

    @Test
    void byDefaultEveryDeliveryIsHandled() {
        subscribe(mail(), probe);

        bus().publishAll(List.of(a1, a1));
        idle();

        assertThat(probe.completed()).hasSize(2);
    }

    @Test
    void anotherSubscriptionsRecordDoesNotCount() {
        store.add("audit", a1.eventId());
        subscribe(mail().deduplicate(store), probe);

        bus().publish(a1);

        awaitCompleted(probe, "a1");
    }

    @Test
    void onlyASuccessIsRecorded() {
        Subscription mail = subscribe(mail().deduplicate(store).retry(QUICKLY), probe.failTimes("a1", 3));
        bus().publish(a1);
        idle();
        assertThat(store.contains("mail", a1.eventId())).isFalse();

        await(mail.redrive("a"));

        assertThat(probe.completed()).containsExactly("a1");
        assertThat(store.contains("mail", a1.eventId())).isTrue();
    }

    @Test
    void anAttemptThatTimedOutIsNotRecorded() {
        subscribe(mail().deduplicate(store).attemptTimeout(ofMillis(10)).retry(RetryPolicy.none()), probe.hold("a1"));

        bus().publish(a1);
        idle();
        probe.releaseAll();

        linger();
        assertThat(store.contains("mail", a1.eventId())).isFalse();
    }

    @Test
    void aFailedLookUpFailsTheAttemptAndAFailedRecordDoesNot() {
        AtomicInteger lookUps = new AtomicInteger();
        ProcessedEventStore broken = new ProcessedEventStore() {
            @Override
            public boolean contains(String subscription, UUID eventId) {
                if (lookUps.incrementAndGet() == 1) {
                    throw new IllegalStateException("down");
                }
                return false;
            }

            @Override
            public void add(String subscription, UUID eventId) {
                throw new IllegalStateException("down");
            }
        };
        Subscription mail = subscribe(mail().deduplicate(broken).retry(QUICKLY), probe);

        bus().publish(a1);
        idle();

        assertThat(probe.started()).containsExactly("a1");
        assertThat(mail.stats()).isEqualTo(new SubscriptionStats(1, 1, 0, 0, 0, 0, 1));
    }

    @Test
    void aStoreThatMayBlockIsKeptOffEventLoops() {
        Queue<Boolean> mayBlock = new ConcurrentLinkedQueue<>();
        ProcessedEventStore blocking = new ProcessedEventStore() {
            @Override
            public boolean contains(String subscription, UUID eventId) {
                mayBlock.add(bus().scheduler().mayBlock());
                return false;
            }

            @Override
            public void add(String subscription, UUID eventId) {
                mayBlock.add(bus().scheduler().mayBlock());
            }
        };
        subscribe(mail().deduplicate(blocking), probe);

        bus().publish(a1);
        idle();

        assertThat(mayBlock).containsExactly(true, true);
    }
}
