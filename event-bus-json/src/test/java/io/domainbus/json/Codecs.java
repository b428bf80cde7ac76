package io.domainbus.json;

import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import java.util.List;
import java.util.function.UnaryOperator;

/** What the suite needs of a binding. */
public interface Codecs {
    EventCodec of(List<Class<? extends DomainEvent>> types);

    @SuppressWarnings("unchecked")
    default EventCodec of(Class<?>... types) {
        return of((List<Class<? extends DomainEvent>>) (List<?>) List.of(types));
    }

    /** Adds an upcaster that edits the data as text. */
    EventCodec upcasting(EventCodec codec, String name, UnaryOperator<String> edit);

    EventCodec inSnakeCase(EventCodec codec);

    /** Has the mapper write times and enums as numbers. */
    EventCodec writingNumbers(EventCodec codec);
}
