package io.domainbus.core.source;

import io.domainbus.spi.Envelope;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Remembers how far one source's streams have come, so that an event which several subscriptions take is announced once. */
public final class Arrivals {
    private final Map<String, AtomicLong> furthest = new ConcurrentHashMap<>();

    boolean isNew(Envelope envelope) {
        AtomicLong known = furthest.computeIfAbsent(envelope.stream(), stream -> new AtomicLong(-1));
        return known.getAndAccumulate(envelope.position(), Math::max) < envelope.position();
    }
}
