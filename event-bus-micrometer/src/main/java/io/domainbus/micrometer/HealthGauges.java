package io.domainbus.micrometer;

import io.domainbus.EventBus;
import io.domainbus.Health;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** One registry's gauges that come from {@link EventBus#health()}. A scrape reads them all from one look. */
final class HealthGauges {
    private static final long FRESH = TimeUnit.SECONDS.toNanos(1);

    private final EventBus bus;
    private final MeterRegistry registry;

    /** The gauges that have read the last look. One that comes again begins the next scrape. */
    private final Set<Object> served = new HashSet<>();

    private Health health = Health.NONE;
    private long lookedAt;

    HealthGauges(EventBus bus, MeterRegistry registry) {
        this.bus = bus;
        this.registry = registry;
    }

    List<Meter> ofSubscription(String name, Tags tags) {
        Function<Health, Optional<Health.OfSubscription>> own = all -> all.subscription(name);
        return List.of(
                count(
                        "lag",
                        "Events that it has yet to finish",
                        tags,
                        own,
                        it -> it.lag().events()),
                time("lag.time", "How long ago the oldest of them occurred", tags, own, Health.OfSubscription::lag),
                count("letters", "Dead letters that wait now", tags, own, Health.OfSubscription::letters));
    }

    List<Meter> ofBus(Tags tags) {
        Function<Health, Optional<Health.OfSource>> outbox = all -> all.sources().stream()
                .filter(source -> source.kind() == Health.OfSource.Kind.OUTBOX)
                .findFirst();
        return List.of(
                count("unwell", "Subscriptions and sources with a problem", tags, Optional::of, HealthGauges::unwell),
                count(
                        "outbox.size",
                        "Committed events that are not finished",
                        tags,
                        outbox,
                        it -> it.backlog().events()),
                time("outbox.age", "How long ago the oldest of them occurred", tags, outbox, Health.OfSource::backlog));
    }

    private <P> Meter count(
            String name, String description, Tags tags, Function<Health, Optional<P>> part, Function<P, Number> value) {
        return Gauge.builder("domainbus." + name, reader(part, value))
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private <P> Meter time(
            String name,
            String description,
            Tags tags,
            Function<Health, Optional<P>> part,
            Function<P, Health.Lag> lag) {
        Supplier<Number> millis = reader(part, it -> lag.apply(it).time().toMillis());
        return TimeGauge.builder("domainbus." + name, millis, TimeUnit.MILLISECONDS)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private <P> Supplier<Number> reader(Function<Health, Optional<P>> part, Function<P, Number> value) {
        Object gauge = new Object();
        return () -> part.apply(healthFor(gauge)).map(value).orElse(Double.NaN);
    }

    private synchronized Health healthFor(Object gauge) {
        if (served.isEmpty() || served.contains(gauge) || System.nanoTime() - lookedAt > FRESH) {
            health = bus.health();
            lookedAt = System.nanoTime();
            served.clear();
        }
        served.add(gauge);
        return health;
    }

    private static long unwell(Health health) {
        return health.parts().filter(part -> !part.isWell()).count();
    }
}
