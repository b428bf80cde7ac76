package io.domainbus.core.deadletter;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.Undelivered;
import io.domainbus.core.dispatch.Delivery;
import io.domainbus.core.support.EventLog;
import io.domainbus.spi.DurableDeadLetterQueue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Works out what a close would lose: pending deliveries, and letters that only an in-memory queue holds. */
public record Leftovers(DeadLetterQueue queue, EventLog log) {

    /** Returns the letters being redriven, the other letters, then the rest: each aggregate's in order. */
    public List<Undelivered> of(String subscription, List<Delivery> pending) {
        List<DomainEvent> events = new ArrayList<>();
        Set<UUID> letters = new HashSet<>();
        Stream.concat(
                        pending.stream().map(Delivery::letter).filter(Objects::nonNull),
                        read(() -> queue.list(subscription, Integer.MAX_VALUE)).stream())
                .map(DeadLetter::event)
                .filter(event -> letters.add(event.eventId()))
                .forEach(events::add);
        // A delivery that is just being stored is a letter too.
        pending.stream()
                .map(Delivery::event)
                .filter(event -> !letters.contains(event.eventId()))
                .forEach(events::add);
        return events.stream()
                .map(event -> new Undelivered(subscription, event))
                .toList();
    }

    public Set<String> namesWithLetters() {
        return new TreeSet<>(read(() -> queue.countsBySubscription().keySet()));
    }

    private <T> Collection<T> read(Supplier<Collection<T>> query) {
        try {
            return queue instanceof DurableDeadLetterQueue ? List.of() : query.get();
        } catch (RuntimeException | Error failure) {
            log.error("cannot read the dead-letter queue, so its letters are missing from the report", failure);
            return List.of();
        }
    }
}
