package io.domainbus;

import io.domainbus.support.Checks;
import java.util.UUID;

/** Picks some of a subscription's {@link DeadLetters}: those of which one field is exactly the value. */
public record LetterFilter(Field field, String value) {
    /** Picks every letter. */
    public static final LetterFilter ALL = new LetterFilter(Field.NONE, "");

    /** What a filter compares. */
    public enum Field {
        NONE,
        EVENT_ID,
        AGGREGATE_ID,
        CORRELATION_ID,
        ERROR_KIND
    }

    public LetterFilter {
        Checks.notNull(field, "field");
        Checks.notNull(value, "value");
    }

    public static LetterFilter event(UUID eventId) {
        return new LetterFilter(Field.EVENT_ID, eventId.toString());
    }

    public static LetterFilter aggregate(String aggregateId) {
        return new LetterFilter(Field.AGGREGATE_ID, aggregateId);
    }

    public static LetterFilter correlation(String correlationId) {
        return new LetterFilter(Field.CORRELATION_ID, correlationId);
    }

    /** Picks the letters of one {@link DeadLetter#errorKind()}. */
    public static LetterFilter errorKind(String kind) {
        return new LetterFilter(Field.ERROR_KIND, kind);
    }

    boolean picks(DomainEvent event, String errorKind) {
        return switch (field) {
            case NONE -> true;
            case EVENT_ID -> event.eventId().toString().equals(value);
            case AGGREGATE_ID -> event.aggregateId().equals(value);
            case CORRELATION_ID -> event.metadata().correlationId().equals(value);
            case ERROR_KIND -> errorKind.equals(value);
        };
    }
}
