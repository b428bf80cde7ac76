package io.domainbus;

import io.domainbus.support.Text;

/** The error in the dead letter of an {@link UndecodableEvent}. */
public final class UndecodableEventException extends EventBusException {
    public UndecodableEventException(UndecodableEvent event) {
        super("Event '" + Text.line(event.encoded().name()) + "' cannot be decoded: " + event.reason());
    }
}
