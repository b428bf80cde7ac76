package io.domainbus.micrometer;

import io.domainbus.BusObserver;
import io.domainbus.EventBus;
import io.domainbus.Registration;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionStats;
import io.domainbus.support.Checks;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/**
 * Micrometer meters for each subscription, named {@code domainbus.*} and tagged {@code subscription}. They appear when
 * it opens and go when it has closed. Counts are read from {@link Subscription#stats()} and {@link EventBus#health()}
 * when the registry asks, so only
 * the handler timer costs anything per event, and only while bound. Safe to use from any thread.
 */
public final class EventBusMetrics implements MeterBinder, AutoCloseable {
    private final EventBus bus;
    private final Tags tags;
    private final Map<MeterRegistry, Registration> bindings = new ConcurrentHashMap<>();

    public EventBusMetrics(EventBus bus) {
        this(bus, Tags.empty());
    }

    /** Adds tags to every meter. Buses that share a registry need them, if their subscriptions share a name. */
    public EventBusMetrics(EventBus bus, Iterable<Tag> tags) {
        this.bus = Checks.notNull(bus, "bus");
        this.tags = Tags.of(Checks.notNull(tags, "tags"));
    }

    /** Starts to keep meters in the registry. Binding to it again changes nothing. */
    @Override
    public void bindTo(MeterRegistry registry) {
        bindings.computeIfAbsent(Checks.notNull(registry, "registry"), unbound -> {
            Binding binding = new Binding(bus, registry, tags);
            Registration observing = bus.observe(binding);
            return () -> {
                observing.close();
                binding.removeAll();
            };
        });
    }

    /** Removes the meters from every registry, and stops timing handlers. Closing the bus removes them too. */
    @Override
    public void close() {
        bindings.values().removeIf(binding -> {
            binding.close();
            return true;
        });
    }

    /** One registry's meters. They change under the monitor; handlers' threads only look up their timer. */
    private static final class Binding implements BusObserver {
        private record Meters(Timer handlerTime, List<Meter> all) {}

        private final MeterRegistry registry;
        private final Tags commonTags;
        private final Map<String, Meters> bySubscription = new ConcurrentHashMap<>();
        private final HealthGauges health;

        /** There while any subscription is, so that they go with the bus. */
        private List<Meter> ofBus = List.of();

        private boolean closed;

        Binding(EventBus bus, MeterRegistry registry, Tags commonTags) {
            health = new HealthGauges(bus, registry);
            this.registry = registry;
            this.commonTags = commonTags;
        }

        @Override
        public synchronized void onSubscribed(Subscription subscription) {
            if (!closed) {
                ofBus = ofBus.isEmpty() ? health.ofBus(commonTags) : ofBus;
                bySubscription.put(subscription.name(), register(subscription));
            }
        }

        @Override
        public synchronized void onClosed(Subscription subscription) {
            remove(subscription.name());
        }

        @Override
        public boolean timesAttempts() {
            return true;
        }

        @Override
        public void onAttemptTimed(String subscription, long nanos) {
            Meters meters = bySubscription.get(subscription);
            if (meters != null) {
                meters.handlerTime().record(nanos, TimeUnit.NANOSECONDS);
            }
        }

        synchronized void removeAll() {
            closed = true;
            bySubscription.keySet().forEach(this::remove);
        }

        private void remove(String subscription) {
            Meters meters = bySubscription.remove(subscription);
            if (meters != null) {
                meters.all().forEach(registry::remove);
            }
            if (bySubscription.isEmpty()) {
                ofBus.forEach(registry::remove);
                ofBus = List.of();
            }
        }

        private Meters register(Subscription subscription) {
            Tags tags = commonTags.and("subscription", subscription.name());
            List<Meter> all = new ArrayList<>(health.ofSubscription(subscription.name(), tags));
            for (Count count : Count.ALL) {
                all.add(FunctionCounter.builder(count.name(), subscription, count::read)
                        .description(count.description())
                        .tags(tags)
                        .register(registry));
            }
            all.add(Gauge.builder("domainbus.pending", subscription, it ->
                            (double) it.stats().pending())
                    .description("Deliveries that are accepted and not yet settled")
                    .tags(tags)
                    .register(registry));
            all.add(TimeGauge.builder("domainbus.pending.age", subscription, TimeUnit.MILLISECONDS, it ->
                            (double) it.oldestPendingAge().toMillis())
                    .description("How long ago the oldest pending event occurred")
                    .tags(tags)
                    .register(registry));
            Timer handlerTime = Timer.builder("domainbus.handler.time")
                    .description("How long each attempt took, failed ones included")
                    .tags(tags)
                    .register(registry);
            all.add(handlerTime);
            return new Meters(handlerTime, all);
        }
    }

    private record Count(String name, String description, ToLongFunction<SubscriptionStats> value) {
        static final List<Count> ALL = List.of(
                new Count("domainbus.accepted", "Deliveries accepted", SubscriptionStats::accepted),
                new Count("domainbus.handled", "Deliveries handled", SubscriptionStats::handled),
                new Count("domainbus.dropped", "Deliveries dropped or withdrawn", SubscriptionStats::dropped),
                new Count("domainbus.retried", "Attempts that repeated a failed one", SubscriptionStats::retries),
                new Count("domainbus.dead.lettered", "Deliveries stored as letters", SubscriptionStats::deadLettered),
                new Count("domainbus.failed", "Inline calls that failed", SubscriptionStats::failed));

        double read(Subscription subscription) {
            return (double) value.applyAsLong(subscription.stats());
        }
    }
}
