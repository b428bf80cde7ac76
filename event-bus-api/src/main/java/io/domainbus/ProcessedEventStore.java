package io.domainbus;

import io.domainbus.support.Checks;
import java.util.UUID;

/** The port that remembers which events each subscription has handled. Calls come from several threads. */
public interface ProcessedEventStore {
    /** Returns a store on the heap that remembers the latest {@code capacity} events of each subscription. */
    static ProcessedEventStore inMemory(int capacity) {
        return new InMemoryProcessedEventStore(Checks.atLeast(1, capacity, "capacity"));
    }

    /** Returns whether the subscription has handled the event. A throw fails the attempt. */
    boolean contains(String subscription, UUID eventId);

    /** Records a success; recording one twice is no error. A throw is logged, and the event still counts as handled. */
    void add(String subscription, UUID eventId);

    /** Returns whether calls must be kept off event loops. Default: true. */
    default boolean mayBlock() {
        return true;
    }
}
