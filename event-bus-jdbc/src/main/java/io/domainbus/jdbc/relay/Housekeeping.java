package io.domainbus.jdbc.relay;

import io.domainbus.BusClosedException;
import io.domainbus.jdbc.log.SubscriptionRow;
import io.domainbus.jdbc.tx.Loop;
import io.domainbus.spi.Progress;
import io.domainbus.support.LogThrottle;
import io.domainbus.support.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread for what may take its time: it trims the log, reports absent and stuck subscriptions, and watches for a drain. */
final class Housekeeping {
    private static final Logger log = LoggerFactory.getLogger(Relay.class);
    private static final Duration DRAIN_INTERVAL = Duration.ofMillis(10);
    private static final Duration REMINDER = Duration.ofHours(1);

    /** A subscription is reported once it has been absent, or has stood still, for so many rounds. */
    private static final int ABSENT_ROUNDS = 2;

    private static final int STUCK_ROUNDS = 6;

    final Loop loop = new Loop("outbox-housekeeping", "trim the log and check on the subscriptions", this::step);

    private final Shared shared;
    private final Feeder feeder;
    private final List<Seat> seats;
    private final Duration interval;
    private final Queue<CompletableFuture<Void>> drains = new ConcurrentLinkedQueue<>();
    private final Map<String, LogThrottle> reminders = new HashMap<>();
    private Map<Holding, Standstill> standstills = Map.of();
    private volatile boolean stopped;
    private long nextRound;
    private boolean trimming;

    private record Standstill(long passed, int rounds) {}

    Housekeeping(Shared shared, Feeder feeder, List<Seat> seats) {
        this.shared = shared;
        this.feeder = feeder;
        this.seats = seats;
        interval = Collections.min(
                List.of(shared.settings().lease().multipliedBy(5).dividedBy(6), Duration.ofSeconds(5)));
        nextRound = System.nanoTime() + interval.toNanos();
    }

    CompletionStage<Void> whenDrained() {
        CompletableFuture<Void> drained = new CompletableFuture<>();
        drains.add(drained);
        feeder.look();
        loop.wake();
        return drained.thenApplyAsync(done -> null); // a continuation must not hold up this thread
    }

    void stop() {
        stopped = true;
        loop.wake();
    }

    private long step() {
        List<CompletableFuture<Void>> waiting = List.copyOf(drains);
        if (stopped) {
            waiting.forEach(each -> each.completeExceptionally(new BusClosedException("The relay has closed")));
            drains.removeIf(CompletableFuture::isDone);
            return Loop.DONE;
        }
        if (!waiting.isEmpty() && isDrained()) {
            waiting.forEach(each -> each.complete(null));
            drains.removeIf(CompletableFuture::isDone);
        }
        if (System.nanoTime() - nextRound >= 0) {
            nextRound = System.nanoTime() + interval.toNanos();
            round();
        }
        trimming = trimming
                && shared.log()
                        .trim(
                                settled(shared.subscriptions().all()),
                                shared.settings().retention());
        return trimming ? 0 : drains.isEmpty() ? nextRound - System.nanoTime() : DRAIN_INTERVAL.toNanos();
    }

    private boolean isDrained() {
        List<Progress> local = new ArrayList<>();
        for (Seat seat : seats) {
            Holding held = seat.holding;
            if (!seat.recorded.isDone() || (!seat.isShared() && held == null)) {
                return false;
            } else if (!seat.isShared() && held != null) {
                local.add(held.track.progress());
            }
        }
        return shared.lag().total() == 0 && (local.isEmpty() || shared.lag().events(local) == 0);
    }

    private void round() {
        reportStandstills();
        boolean mine = shared.subscriptions().countAbsence(interval);
        List<SubscriptionRow> rows = shared.subscriptions().all();
        reportAbsences(rows);
        if (mine) {
            long settled = settled(rows);
            shared.log().notPassed(settled);
            shared.log().passed(settled);
            shared.instances().sweep();
            trimming = true;
        }
    }

    private long settled(List<SubscriptionRow> rows) {
        return rows.stream()
                .filter(SubscriptionRow::holdsLog)
                .mapToLong(row -> row.ahead().settled())
                .reduce(feeder.end(), Math::min);
    }

    private void reportAbsences(List<SubscriptionRow> rows) {
        Set<String> topics = new HashSet<>();
        for (SubscriptionRow row : rows) {
            String topic = row.holdsLog() + row.name();
            if (row.present()
                    || row.absence().compareTo(interval.multipliedBy(ABSENT_ROUNDS)) < 0
                    || !topics.add(topic)
                    || reminders
                                    .computeIfAbsent(topic, any -> new LogThrottle(1, REMINDER))
                                    .admit(System.nanoTime())
                            == null) {
                continue;
            }
            String absent = "No instance has subscribed '%s' since %s".formatted(Text.line(row.name()), row.seenAt());
            if (row.holdsLog()) {
                log.warn("{}. Its events are kept for it; if it is gone for good, retire it.", absent);
            } else {
                log.error(
                        "{}. Its events are no longer kept for it: retire it, or it will be told what it has missed.",
                        absent);
            }
        }
        reminders.keySet().retainAll(topics);
    }

    private void reportStandstills() {
        Map<Holding, Standstill> now = new HashMap<>();
        for (Seat seat : seats) {
            Holding held = seat.holding;
            if (held == null || held.track.progress().settled() >= feeder.end()) {
                continue;
            }
            long passed = held.track.status().passed();
            Standstill before = standstills.get(held);
            int rounds = before != null && before.passed == passed ? before.rounds + 1 : 0;
            now.put(held, new Standstill(passed, rounds));
            if (rounds % (10 * STUCK_ROUNDS) == STUCK_ROUNDS) {
                String reason = seat.holds() ? held.track.explain() : "waiting for this instance to renew its lease";
                log.warn(
                        "{} has finished no event for {} s. It is {}.",
                        seat,
                        interval.multipliedBy(rounds).toSeconds(),
                        reason);
            }
        }
        standstills = now;
    }
}
