package io.domainbus.contract;

import static io.domainbus.contract.OrderEvent.placed;

import io.domainbus.DomainEvent;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Events by label: "a2" is version 2 of aggregate "a". */
public final class Events {
    private Events() {}

    public static DomainEvent event(String label) {
        String aggregate = label.replaceFirst("\\d+$", "");
        return placed(aggregate, Long.parseLong(label.substring(aggregate.length())));
    }

    public static List<DomainEvent> events(String... labels) {
        return Stream.of(labels).map(Events::event).toList();
    }

    /** Returns an aggregate's events from the first version to the last, both included. */
    public static List<DomainEvent> series(String aggregateId, int first, int last) {
        return IntStream.rangeClosed(first, last)
                .<DomainEvent>mapToObj(version -> placed(aggregateId, version))
                .toList();
    }

    public static String label(DomainEvent event) {
        return event.aggregateId() + event.aggregateVersion();
    }

    public static List<String> labels(List<? extends DomainEvent> events) {
        return events.stream().map(Events::label).toList();
    }
}
