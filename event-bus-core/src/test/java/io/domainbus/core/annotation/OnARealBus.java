package io.domainbus.core.annotation;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.HandlerError;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.core.JdkEventBus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a bus that does not retry, and a list for its handlers to write to. */
public abstract class OnARealBus {
    protected final EventBus bus =
            JdkEventBus.builder().retry(RetryPolicy.none()).build();
    protected final List<String> calls = new CopyOnWriteArrayList<>();

    @AfterEach
    void closeBus() {
        bus.closeAsync(Duration.ZERO).toCompletableFuture().join();
    }

    protected void deliver(DomainEvent... events) {
        bus.publishAll(List.of(events));
        awaitIdle();
    }

    protected void awaitIdle() {
        bus.whenIdle().toCompletableFuture().join();
    }

    List<HandlerError> errorsOf(Subscription subscription) {
        return bus.deadLetters().list(subscription.name(), 100).stream()
                .flatMap(letter -> letter.error().stream())
                .toList();
    }
}
