package io.domainbus.spi;

import io.domainbus.EventBus;
import io.domainbus.Registration;
import java.util.Optional;

/** What a console, a host and the sources of events need of a bus beyond {@link EventBus}. Every bus of this library has it. */
public interface Operable {

    /** Adds a probe, whose findings are part of {@link EventBus#health()} until the registration is closed. */
    Registration watch(Probe probe);

    /** Returns the subscriptions of the outbox that is relayed to this bus, if one is. */
    Optional<DurableSubscriptions> durableSubscriptions();

    /** Starts no automatic redrive, in any subscription, until the result is closed. One that is asked for still runs. */
    Registration pauseRedrives();
}
