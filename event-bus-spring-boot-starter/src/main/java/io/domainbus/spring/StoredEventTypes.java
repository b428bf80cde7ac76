package io.domainbus.spring;

import io.domainbus.DomainEvent;
import java.util.List;

/** The event classes that the starter has found, for an application that makes its own codec. */
public record StoredEventTypes(List<Class<? extends DomainEvent>> all) {
    public StoredEventTypes {
        all = List.copyOf(all);
    }

    /** Returns them as a codec's {@code of} takes them. */
    @SuppressWarnings("unchecked")
    public Class<? extends DomainEvent>[] toArray() {
        return (Class<? extends DomainEvent>[]) all.toArray(new Class<?>[0]);
    }
}
