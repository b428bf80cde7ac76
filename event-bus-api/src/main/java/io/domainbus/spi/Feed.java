package io.domainbus.spi;

import io.domainbus.EventBus;
import io.domainbus.EventSink;
import io.domainbus.Registration;
import java.util.function.Predicate;

/**
 * A durable source's hold on a bus. Several instances of a service may share one source and one dead-letter queue; the
 * feed says which aggregates this instance owns, and only an owner redrives an aggregate or discards its letters.
 * Where several feeds make several instances its owners, they take turns.
 *
 * <p>{@link #publishAndSettle} is the bus's, except that it fails while the bus has no subscription.
 */
public interface Feed extends EventSink, Registration {
    /**
     * Attaches a durable source to a bus, as {@link Feedable#attachFeed} does.
     *
     * @throws IllegalArgumentException if the bus is not {@link Feedable}
     */
    static Feed into(EventBus bus) {
        if (bus instanceof Feedable feedable) {
            return feedable.attachFeed();
        }
        throw new IllegalArgumentException(bus.getClass().getName()
                + " cannot be fed from a durable source: pass the bus that it wraps, or make it Feedable");
    }

    /**
     * Sets the aggregates that this instance owns through this feed; at first it owns none. Each subscription then
     * reloads its parked aggregates from the dead-letter queue before it starts another event, so the caller may publish
     * at once. The predicate is called from any thread, and must be quick.
     */
    void own(Predicate<String> aggregateIds);

    /** Returns whether the calling thread is inside one of the bus's handlers, and so must not wait for the source. */
    default boolean isCallerInHandler() {
        return false;
    }
}
