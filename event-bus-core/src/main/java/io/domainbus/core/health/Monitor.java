package io.domainbus.core.health;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusScheduler;
import io.domainbus.DeadLetters;
import io.domainbus.Health;
import io.domainbus.Health.OfSource;
import io.domainbus.Health.OfSubscription;
import io.domainbus.Registration;
import io.domainbus.core.support.Patrol;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.Probe;
import io.domainbus.support.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a bus's health together, when asked and every few seconds. Safe to use from any thread. */
public final class Monitor implements Registration {

    private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(5);
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(50);

    private final BusScheduler scheduler;
    private final Duration patience;
    private final Supplier<List<OfSubscription>> subscriptions;
    private final Sample letters;
    private final List<Sample> sources = new CopyOnWriteArrayList<>();
    private final Patrol patrol;
    private volatile boolean closed;

    @GuardedBy("this")
    private Map<String, Chart> charts = Map.of();

    @GuardedBy("this")
    private Instant lastLook;

    /** A problem counts once it has lasted for the patience. The supplier is the engine, as a probe that does not block. */
    public Monitor(
            BusScheduler scheduler,
            Duration patience,
            Supplier<List<OfSubscription>> subscriptions,
            DeadLetters letters) {
        this.scheduler = scheduler;
        this.patience = patience;
        this.subscriptions = subscriptions;
        this.letters = new Sample(new LetterCount(letters), scheduler);
        lastLook = scheduler.clock().instant();
        Duration often = Collections.max(List.of(patience.dividedBy(4), SHORTEST_INTERVAL));
        patrol = new Patrol("monitor", Collections.min(List.of(often, LONGEST_INTERVAL)), this::lookUnasked);
    }

    /** Looks from now on without being asked, so that the log hears of each change. */
    public void keepLooking() {
        patrol.start();
    }

    public Registration watch(Probe probe) {
        Sample sample = new Sample(probe, scheduler);
        sources.add(sample);
        if (closed) {
            sample.close();
        }
        return () -> {
            sources.remove(sample);
            sample.retire();
        };
    }

    public Health health() {
        CompletableFuture<Void> fresh = refresh();
        try {
            if (scheduler.mayBlock()) {
                scheduler.await(fresh, Sample.LONGEST_WAIT);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        return assemble();
    }

    @Override
    public void close() {
        closed = true;
        patrol.close();
        samples().forEach(Sample::close);
    }

    private void lookUnasked() {
        Stages.whenDone(refresh(), error -> logChanges());
    }

    /** A look that closing has cut short says nothing of its source. */
    private void logChanges() {
        if (!closed) {
            assemble();
        }
    }

    private CompletableFuture<Void> refresh() {
        return Stages.allOf(samples().map(Sample::refresh).toList());
    }

    private Stream<Sample> samples() {
        return Stream.concat(sources.stream(), Stream.of(letters));
    }

    /** It waits for no source. Looks take turns, so that none logs an older state after a newer. */
    private synchronized Health assemble() {
        Look look = new Look(scheduler.clock().instant(), charts, lastLook);
        Health health = new Health(look.subscriptions(), look.sources());
        charts = look.charts;
        lastLook = look.now;
        return health;
    }

    /** One look, which keeps the charts of what is still there. */
    private final class Look {
        final Instant now;
        final Map<String, Chart> charts = new HashMap<>();
        private final Map<String, Chart> earlier;
        private final Instant last;

        Look(Instant now, Map<String, Chart> earlier, Instant last) {
            this.now = now;
            this.earlier = earlier;
            this.last = last;
        }

        List<OfSubscription> subscriptions() {
            Map<String, OfSubscription> inQueue = new TreeMap<>();
            letters.subscriptions().forEach(each -> inQueue.put(each.name(), each));
            Map<String, List<OfSubscription>> bySources = sources.stream()
                    .flatMap(sample -> sample.subscriptions().stream())
                    .collect(groupingBy(OfSubscription::name, TreeMap::new, toList()));
            List<OfSubscription> all = new ArrayList<>();
            for (OfSubscription here : subscriptions.get()) {
                String name = here.name();
                all.add(subscription(name, here, bySources.getOrDefault(name, List.of()), inQueue));
                bySources.remove(name);
            }
            bySources.forEach((name, found) -> all.add(subscription(name, null, found, inQueue)));
            if (sources.isEmpty() || !sources.stream().allMatch(Sample::keepsQuiet)) {
                all.forEach(known -> inQueue.remove(known.name()));
                inQueue.keySet().forEach(name -> all.add(subscription(name, null, List.of(), inQueue)));
            }
            return all;
        }

        List<OfSource> sources() {
            return samples()
                    .flatMap(sample -> sample.sources().stream())
                    .map(found -> new OfSource(
                            found.kind(),
                            found.name(),
                            chart("Source", found.kind() + ":", found.name()).lasting(found.problems(), now),
                            found.backlog(),
                            found.lastHeard()))
                    .filter(source -> source.kind() != OfSource.Kind.LETTERS || !source.isWell())
                    .toList();
        }

        private OfSubscription subscription(
                String name,
                @Nullable OfSubscription here,
                List<OfSubscription> found,
                Map<String, OfSubscription> inQueue) {
            return chart("Subscription", ":", name).subscription(name, here, found, inQueue.get(name), now);
        }

        /** Two sources may have one name, as two outboxes do; they are told apart by their order. */
        private Chart chart(String noun, String kind, String name) {
            String key = kind + name;
            while (charts.containsKey(key)) {
                key = "+" + key;
            }
            Chart known = earlier.get(key);
            return charts.computeIfAbsent(
                    key, any -> known != null ? known : new Chart(noun + " '" + Text.line(name) + "'", patience, last));
        }
    }
}
