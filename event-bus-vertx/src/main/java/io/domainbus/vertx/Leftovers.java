package io.domainbus.vertx;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetters;
import io.domainbus.DomainEvent;
import io.domainbus.Undelivered;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** Works out what a close would lose: pending deliveries, and letters that only an in-memory queue holds. */
final class Leftovers {
    private Leftovers() {}

    /** Returns the letters being redriven, the other letters, then the rest: each aggregate's in order. */
    static List<Undelivered> of(Engine engine, String subscription, List<Delivery> pending) {
        List<DomainEvent> events = new ArrayList<>();
        Set<UUID> letters = new HashSet<>();
        Stream.concat(
                        pending.stream().map(delivery -> delivery.letter).filter(Objects::nonNull),
                        read(engine, queue -> queue.list(subscription, Integer.MAX_VALUE)).stream())
                .map(DeadLetter::event)
                .filter(event -> letters.add(event.eventId()))
                .forEach(events::add);
        // A delivery that is just being stored is a letter too.
        pending.stream()
                .map(delivery -> delivery.event)
                .filter(event -> !letters.contains(event.eventId()))
                .forEach(events::add);
        return events.stream()
                .map(event -> new Undelivered(subscription, event))
                .toList();
    }

    static Set<String> namesWithLetters(Engine engine) {
        return new TreeSet<>(read(engine, queue -> queue.countsBySubscription().keySet()));
    }

    private static <T> Collection<T> read(Engine engine, Function<DeadLetters, Collection<T>> query) {
        try {
            return engine.settings.isDurable() ? List.of() : query.apply(engine.settings.deadLetters());
        } catch (RuntimeException | Error failure) {
            engine.log.error("cannot read the dead-letter queue, so its letters are missing from the report", failure);
            return List.of();
        }
    }
}
