package io.domainbus.jdbc.relay;

import io.domainbus.BusClosedException;
import io.domainbus.jdbc.log.SubscriptionRow;
import io.domainbus.jdbc.tx.Loop;
import io.domainbus.spi.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The thread for what may take its time: it trims the log, counts absences, and watches for a drain. */
final class Housekeeping {

    private static final Duration DRAIN_INTERVAL = Duration.ofMillis(10);

    final Loop loop = new Loop("outbox-housekeeping", "trim the log and check on the subscriptions", this::step);

    private final Shared shared;
    private final Feeder feeder;
    private final List<Seat> seats;
    private final Duration interval;
    private final Queue<CompletableFuture<Void>> drains = new ConcurrentLinkedQueue<>();

    private volatile boolean stopped;
    private long nextRound;
    private boolean trimming;

    Housekeeping(Shared shared, Feeder feeder, List<Seat> seats) {
        this.shared = shared;
        this.feeder = feeder;
        this.seats = seats;
        interval = interval(shared.settings());
        nextRound = System.nanoTime() + interval.toNanos();
    }

    static Duration interval(Shared.Settings settings) {
        return Collections.min(List.of(settings.lease().multipliedBy(5).dividedBy(6), Duration.ofSeconds(5)));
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
        if (shared.subscriptions().countAbsence(interval)) {
            long settled = settled(shared.subscriptions().all());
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
}
