package io.domainbus.testkit;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.Subscription;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.assertj.core.api.AbstractAssert;

/** Assertions that hold for any bus. A failure's message lists what the bus really has. */
public abstract class EventBusAssert<S extends EventBusAssert<S, B>, B extends EventBus> extends AbstractAssert<S, B> {
    EventBusAssert(B bus, Class<?> selfType) {
        super(bus, selfType);
    }

    /**
     * Waits until nothing is pending, follow-up events and retries included, and no longer. On a test bus the time is
     * virtual. A failure says which subscriptions are busy, and what they are stuck on.
     */
    public S becomesIdleWithin(Duration limit) {
        isNotNull();
        try {
            if (actual.scheduler().await(actual.whenIdle().toCompletableFuture(), Checks.notNegative(limit, "limit"))) {
                return myself;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted while waiting for the bus to become idle", e);
        }
        List<Subscription> busy = actual.subscriptions().stream()
                .filter(each -> each.stats().pending() > 0)
                .toList();
        throw failure("Expected the bus to be idle within %s, but:%s", limit, Listing.of(busy, Listing::backlog));
    }

    /** Asserts that no subscription has a dead letter. An event that still waits for a retry is not one. */
    public S hasNoDeadLetters() {
        return checkLetters(deadLetters().isEmpty(), "no dead letters");
    }

    /** Asserts that the subscription's letters, parked ones included, are of exactly these types, oldest first. */
    @SafeVarargs
    @SuppressWarnings("varargs") // the array is only read
    public final S hasDeadLettersExactly(String subscription, Class<? extends DomainEvent>... types) {
        List<DomainEvent> events =
                lettersOf(subscription).stream().map(DeadLetter::event).toList();
        return checkLetters(
                areExactly(events, List.of(types)),
                "the dead letters of '" + subscription + "' to be exactly " + Listing.types(List.of(types)));
    }

    /** Asserts that the subscription has a letter of the type or a subtype. */
    public S hasDeadLetter(String subscription, Class<? extends DomainEvent> type) {
        return hasDeadLetterSatisfying(subscription, type, letter -> {});
    }

    /** Asserts that the subscription has a letter of the type that passes the given assertions. */
    public S hasDeadLetterSatisfying(
            String subscription, Class<? extends DomainEvent> type, Consumer<DeadLetter> requirements) {
        Requirements<DeadLetter> passes = new Requirements<>(requirements);
        boolean found = lettersOf(subscription).stream()
                .filter(letter -> type.isInstance(letter.event()))
                .anyMatch(passes);
        return checkLetters(found, "a dead " + EventNames.of(type) + " in '" + subscription + "'" + passes.misses());
    }

    static boolean areExactly(List<DomainEvent> events, List<? extends Class<?>> types) {
        return events.size() == types.size() && containInOrder(events, types);
    }

    static boolean containInOrder(List<DomainEvent> events, List<? extends Class<?>> types) {
        int found = 0;
        for (DomainEvent event : events) {
            if (found < types.size() && types.get(found).isInstance(event)) {
                found++;
            }
        }
        return found == types.size();
    }

    private S checkLetters(boolean holds, String expected) {
        if (!holds) {
            throw failure(
                    "Expected %s\nbut the dead letters are:%s", expected, Listing.of(deadLetters(), Listing::letter));
        }
        return myself;
    }

    private List<DeadLetter> lettersOf(String subscription) {
        isNotNull();
        return actual.deadLetters().list(subscription, Integer.MAX_VALUE);
    }

    private List<DeadLetter> deadLetters() {
        isNotNull();
        return actual.deadLetters().countsBySubscription().keySet().stream()
                .sorted()
                .flatMap(subscription -> lettersOf(subscription).stream())
                .toList();
    }
}
