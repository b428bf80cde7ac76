package io.domainbus.spring.publish;

import io.domainbus.DomainEvent;
import io.domainbus.EventPublisher;
import io.domainbus.spi.TwoStepPublisher;
import io.domainbus.support.Checks;
import java.util.List;

/** The application's publisher. Inline handlers run at the call, and queued ones get the events once the transaction has committed. */
public final class TransactionalPublisher implements EventPublisher {
    private final TwoStepPublisher bus;
    private final EventPublisher toQueued;
    private final Gate registered;

    /** The gate opens once the subscriber beans are on the bus. */
    public TransactionalPublisher(TwoStepPublisher bus, EventPublisher toQueued, Gate registered) {
        this.bus = bus;
        this.toQueued = toQueued;
        this.registered = registered;
    }

    @Override
    public void publishAll(List<? extends DomainEvent> list) {
        List<DomainEvent> events = Checks.notNull(list, "events").stream()
                .map(TransactionalPublisher::checked)
                .toList();
        toQueued.publishAll(events); // first, so that what an inline handler publishes comes after its cause
        if (registered.isOpen()) {
            bus.publishInline(events);
        } else {
            AfterCommit.run(() -> registered.pass(() -> bus.publishInline(events)));
        }
    }

    /** After the commit it would be too late to refuse. */
    private static DomainEvent checked(DomainEvent event) {
        Checks.notNull(Checks.notNull(event, "event").metadata(), "metadata");
        return event;
    }
}
