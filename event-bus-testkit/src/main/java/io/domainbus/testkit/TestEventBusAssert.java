package io.domainbus.testkit;

import io.domainbus.DomainEvent;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Checks;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Assertions on {@link TestEventBus#published()}. A type stands for its subtypes too, and a failure's message lists all
 * that was published.
 */
@SuppressWarnings("varargs") // the arrays are only read
public final class TestEventBusAssert extends EventBusAssert<TestEventBusAssert, TestEventBus> {
    private @Nullable String aggregateId;

    TestEventBusAssert(TestEventBus bus) {
        super(bus, TestEventBusAssert.class);
    }

    /** Returns assertions whose {@code hasPublished} and {@code hasNotPublished} methods see one aggregate's events. */
    public TestEventBusAssert forAggregate(String aggregateId) {
        TestEventBusAssert narrowed = new TestEventBusAssert(actual);
        narrowed.info = info;
        narrowed.aggregateId = Checks.notBlank(aggregateId, "aggregateId");
        return narrowed;
    }

    /** Asserts that the events are of these types, in this order, and that there are no others. */
    @SafeVarargs
    public final TestEventBusAssert hasPublishedExactly(Class<? extends DomainEvent>... types) {
        return check(areExactly(events(), List.of(types)), "exactly " + Listing.types(List.of(types)));
    }

    /** Asserts that events of these types came in this order, with any others before, between or after them. */
    @SafeVarargs
    public final TestEventBusAssert hasPublishedInOrder(Class<? extends DomainEvent>... types) {
        Checks.atLeast(1, types.length, "the number of types");
        return check(containInOrder(events(), List.of(types)), Listing.types(List.of(types)) + " in that order");
    }

    /** Asserts that there is at least one event of the type. */
    public TestEventBusAssert hasPublished(Class<? extends DomainEvent> type) {
        return check(!eventsOf(type).isEmpty(), "a " + EventNames.of(type));
    }

    /** Asserts that there is an event of the type that matches. */
    public <E extends DomainEvent> TestEventBusAssert hasPublished(Class<E> type, Predicate<? super E> condition) {
        return check(eventsOf(type).stream().anyMatch(condition), "a matching " + EventNames.of(type));
    }

    /** Asserts that there is an event of the type that passes the given assertions. */
    public <E extends DomainEvent> TestEventBusAssert hasPublishedSatisfying(
            Class<E> type, Consumer<? super E> requirements) {
        Requirements<E> passes = new Requirements<>(requirements);
        boolean found = eventsOf(type).stream().anyMatch(passes);
        return check(found, "a " + EventNames.of(type) + passes.misses());
    }

    /** Asserts that there are exactly this many events of the type. */
    public TestEventBusAssert hasPublishedTimes(Class<? extends DomainEvent> type, int times) {
        return check(eventsOf(type).size() == times, times + " of " + EventNames.of(type));
    }

    public TestEventBusAssert hasNotPublished(Class<? extends DomainEvent> type) {
        return check(eventsOf(type).isEmpty(), "no " + EventNames.of(type));
    }

    public TestEventBusAssert hasPublishedNothing() {
        return check(events().isEmpty(), "nothing");
    }

    private List<DomainEvent> events() {
        return eventsOf(DomainEvent.class);
    }

    private <E extends DomainEvent> List<E> eventsOf(Class<E> type) {
        isNotNull();
        return actual.published(type).stream()
                .filter(event -> aggregateId == null || aggregateId.equals(event.aggregateId()))
                .toList();
    }

    private TestEventBusAssert check(boolean holds, String expected) {
        if (!holds) {
            String subject = aggregateId == null ? "the bus" : "aggregate '" + aggregateId + "'";
            throw failure(
                    "Expected %s to have published %s\nbut the bus published:%s",
                    subject, expected, Listing.of(actual.published(), Listing::event));
        }
        return this;
    }
}
