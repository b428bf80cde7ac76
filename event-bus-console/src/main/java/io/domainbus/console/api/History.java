package io.domainbus.console.api;

import io.domainbus.EventBus;
import io.domainbus.Health;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Each subscription's rate, lag and letters over the last minutes. It looks by itself while no caller does. */
final class History implements AutoCloseable {
    static final Duration SPAN = Duration.ofMinutes(5);

    private static final Duration SHORTEST_STEP = Duration.ofMillis(1_500);
    private static final Duration LONGEST_STEP = Duration.ofSeconds(5);

    /** The rate is in events a second, since the sample before, if there is one. */
    record Point(long position, Optional<Double> rate, long lag, long letters) {}

    record Sample(Instant time, Map<String, Point> points) {}

    private final EventBus bus;
    private final ScheduledExecutorService timer;
    private final Deque<Sample> samples = new ArrayDeque<>();

    History(EventBus bus, ThreadFactory threads) {
        this.bus = bus;
        timer = Executors.newSingleThreadScheduledExecutor(threads);
        var unused = timer.scheduleWithFixedDelay(this::lookIfNobodyHas, 0, 1, TimeUnit.SECONDS);
    }

    Instant now() {
        return bus.scheduler().clock().instant();
    }

    /** Returns the bus's present health, and keeps it as a sample if one is due. */
    Health look() {
        Health health = bus.health();
        add(health);
        return health;
    }

    synchronized List<Sample> samples() {
        return List.copyOf(samples);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private void lookIfNobodyHas() {
        try {
            if (hasPassed(LONGEST_STEP)) {
                look();
            }
        } catch (Throwable failure) { // it would end the timer
            LoggerFactory.getLogger(History.class).debug("The console's plots will have a gap", failure);
        }
    }

    /** A step back of the clock counts as time that has passed. */
    private synchronized boolean hasPassed(Duration step) {
        return samples.isEmpty()
                || Duration.between(samples.getLast().time, now()).abs().compareTo(step) >= 0;
    }

    private synchronized void add(Health health) {
        if (!hasPassed(SHORTEST_STEP)) {
            return;
        }
        Instant now = now();
        samples.removeIf(sample -> sample.time.isBefore(now.minus(SPAN)) || !sample.time.isBefore(now));
        Sample last = samples.isEmpty() ? new Sample(now, Map.of()) : samples.getLast();
        double seconds = Duration.between(last.time, now).toNanos() / 1e9;
        Map<String, Point> points = new HashMap<>();
        for (Health.OfSubscription each : health.subscriptions()) {
            Optional<Double> rate = Optional.ofNullable(last.points.get(each.name()))
                    .map(before -> Math.round(10 * Math.max(0, each.position() - before.position) / seconds) / 10.0);
            points.put(each.name(), new Point(each.position(), rate, each.lag().events(), each.letters()));
        }
        samples.add(new Sample(now, points));
    }
}
