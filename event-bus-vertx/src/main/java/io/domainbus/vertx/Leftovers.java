package io.domainbus.vertx;

import io.domainbus.DeadLetters;
import io.domainbus.DomainEvent;
import io.domainbus.Undelivered;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Works out what a close would lose: pending deliveries, and letters that only an in-memory queue holds. */
final class Leftovers {
    private Leftovers() {}

    /** Returns a subscription's letters and then its pending events, so that each aggregate's are in order. */
    static List<Undelivered> of(Engine engine, String subscription, List<DomainEvent> pending) {
        List<DomainEvent> events = new ArrayList<>();
        read(engine, queue -> queue.list(subscription, Integer.MAX_VALUE))
                .forEach(letter -> events.add(letter.event()));
        // A letter that is being stored or redriven is pending too.
        Set<UUID> stored = events.stream().map(DomainEvent::eventId).collect(Collectors.toSet());
        pending.stream().filter(event -> !stored.contains(event.eventId())).forEach(events::add);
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
