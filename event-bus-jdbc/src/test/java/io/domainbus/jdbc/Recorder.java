package io.domainbus.jdbc;

import io.domainbus.DomainEvent;
import io.domainbus.EventHandler;
import io.domainbus.EventSink;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;

/** A handler, or a sink that settles at once, that keeps what it is given. */
final class Recorder implements EventHandler<DomainEvent>, EventSink {
    private final List<DomainEvent> events = Collections.synchronizedList(new ArrayList<>());

    @Override
    public void handle(DomainEvent event) {
        events.add(event);
    }

    @Override
    public CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> call) {
        events.addAll(call);
        return CompletableFuture.completedFuture(null);
    }

    List<DomainEvent> events() {
        return new ArrayList<>(events);
    }

    /** Returns all events, once there are at least so many. */
    List<DomainEvent> await(int count) {
        Await.until(count + " events have come", () -> events.size() >= count);
        return events();
    }

    static Map<String, List<Long>> versionsByAggregate(List<? extends DomainEvent> events) {
        return events.stream()
                .collect(Collectors.groupingBy(
                        DomainEvent::aggregateId,
                        Collectors.mapping(DomainEvent::aggregateVersion, Collectors.toList())));
    }
}
