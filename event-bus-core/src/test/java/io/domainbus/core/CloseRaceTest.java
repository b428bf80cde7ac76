package io.domainbus.core;

import static io.domainbus.BufferPolicy.unbounded;
import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.series;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

final class CloseRaceTest {
    @Test
    void ofTheEventsThatACloseReportsOnlyTheFirstHasStarted() throws InterruptedException {
        List<? extends DomainEvent> events = series("a", 1, 20_000);
        try (EventBus bus = JdkEventBus.create()) {
            for (int round = 0; round < 300; round++) {
                AtomicLong started = new AtomicLong();
                CountDownLatch running = new CountDownLatch(1);
                Subscription busy = bus.subscribeAll(named("busy").buffer(unbounded()), event -> {
                    started.set(event.aggregateVersion());
                    running.countDown();
                });
                bus.publishAll(events);
                running.await();

                int reported = busy.closeAsync(Duration.ZERO)
                        .toCompletableFuture()
                        .join()
                        .undelivered()
                        .size();

                assertThat(started.get() - (events.size() - reported))
                        .as("round %d", round)
                        .isBetween(0L, 1L);
            }
        }
    }
}
