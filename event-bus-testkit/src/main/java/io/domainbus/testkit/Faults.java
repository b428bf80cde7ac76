package io.domainbus.testkit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusObserver;
import io.domainbus.DomainEvent;
import io.domainbus.HandlerInterceptor;
import io.domainbus.InlineHandlerException;
import io.domainbus.Registration;
import io.domainbus.support.Failures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The failures that a test asked for, those that happened, and those that it has yet to notice. A delivery is unnoticed
 * while its handler's latest attempt failed unasked and the test has never looked at it. The monitor guards everything.
 */
final class Faults implements BusObserver, HandlerInterceptor {
    private record Delivery(String subscription, UUID eventId) {}

    private static final class Order {
        final String subscription;
        final Exception error;
        long attemptsLeft;

        Order(String subscription, long attempts, Exception error) {
            this.subscription = subscription;
            this.attemptsLeft = attempts;
            this.error = error;
        }
    }

    @GuardedBy("this")
    private final List<Order> orders = new ArrayList<>();

    @GuardedBy("this")
    private final Set<Throwable> injected = Collections.newSetFromMap(new IdentityHashMap<>());

    @GuardedBy("this")
    private final List<HandlerFailure> history = new ArrayList<>();

    @GuardedBy("this")
    private final Map<Delivery, HandlerFailure> unnoticed = new LinkedHashMap<>();

    @GuardedBy("this")
    private final Set<Delivery> noticed = new HashSet<>();

    synchronized Registration inject(String subscription, long attempts, Exception error) {
        Order order = new Order(subscription, attempts, error);
        orders.add(order);
        injected.add(error);
        return () -> withdraw(order);
    }

    private synchronized void withdraw(Order order) {
        orders.remove(order);
    }

    @Override
    public CompletionStage<?> intercept(Invocation invocation) throws Exception {
        beforeAttempt(invocation.subscription(), invocation.event());
        return invocation.proceed();
    }

    private synchronized void beforeAttempt(String subscription, DomainEvent event) throws Exception {
        for (Order order : orders) {
            if (order.subscription.equals(subscription) && order.attemptsLeft > 0) {
                order.attemptsLeft--;
                throw order.error;
            }
        }
        unnoticed.remove(new Delivery(subscription, event.eventId()));
    }

    @Override
    public synchronized void onFailure(String subscription, DomainEvent event, Throwable error) {
        HandlerFailure failure = new HandlerFailure(subscription, event, error);
        Delivery delivery = new Delivery(subscription, event.eventId());
        history.add(failure);
        if (!injected.contains(error) && !noticed.contains(delivery)) {
            unnoticed.put(delivery, failure);
        }
    }

    synchronized List<HandlerFailure> history() {
        return List.copyOf(history);
    }

    synchronized List<HandlerFailure> unnoticed() {
        return List.copyOf(unnoticed.values());
    }

    synchronized void notice(String subscription, UUID eventId) {
        Delivery delivery = new Delivery(subscription, eventId);
        noticed.add(delivery);
        unnoticed.remove(delivery);
    }

    void noticeIf(Predicate<HandlerFailure> seen) {
        unnoticed().stream()
                .filter(seen)
                .forEach(each -> notice(each.subscription(), each.event().eventId()));
    }

    /** An inline handler's failure has been noticed once its publisher is told. */
    void toldPublisher(@Nullable Throwable error) {
        if (error != null && Failures.unwrap(error) instanceof InlineHandlerException inline) {
            Set<Throwable> causes = Collections.newSetFromMap(new IdentityHashMap<>());
            causes.addAll(inline.causes());
            noticeIf(failure -> causes.contains(failure.error()));
        }
    }
}
