package io.domainbus.kafka;

import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.jackson.JacksonEventCodec;
import java.util.List;
import java.util.stream.IntStream;

/** The tests' event. */
@EventName("test.step")
public record Step(EventMetadata metadata, String note) implements DomainEvent {
    public static final EventCodec CODEC = JacksonEventCodec.of(Step.class);

    public static Step of(String aggregateId, long version) {
        return of(aggregateId, version, 0);
    }

    public static Step of(String aggregateId, long version, int noteLength) {
        return new Step(EventMetadata.of(aggregateId, version), "x".repeat(noteLength));
    }

    /** Returns versions {@code from} to {@code to} of the aggregates "a0", "a1" and so on, round by round. */
    static List<Step> rounds(int aggregates, int from, int to) {
        return IntStream.rangeClosed(from, to)
                .boxed()
                .flatMap(version -> IntStream.range(0, aggregates).mapToObj(i -> of("a" + i, version)))
                .toList();
    }

    /** Returns "a0:1" for version 1 of "a0". */
    public static String label(DomainEvent event) {
        return event.aggregateId() + ":" + event.aggregateVersion();
    }
}
