package io.domainbus.testkit;

import io.domainbus.EventBus;

/** The way in to the AssertJ assertions. Import it statically, beside AssertJ's own {@code assertThat}. */
public final class EventBusAssertions {
    private EventBusAssertions() {}

    /** Asserts on what a test bus published, and on its dead letters. */
    public static TestEventBusAssert assertThat(TestEventBus bus) {
        return new TestEventBusAssert(bus);
    }

    /** Asserts on the idleness and dead letters of any bus. */
    public static EventBusAssert<?, EventBus> assertThat(EventBus bus) {
        return new AnyBusAssert(bus);
    }

    private static final class AnyBusAssert extends EventBusAssert<AnyBusAssert, EventBus> {
        AnyBusAssert(EventBus bus) {
            super(bus, AnyBusAssert.class);
        }
    }
}
