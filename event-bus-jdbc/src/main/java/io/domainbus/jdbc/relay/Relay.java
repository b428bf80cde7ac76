package io.domainbus.jdbc.relay;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.Health;
import io.domainbus.SubscriptionOptions;
import io.domainbus.jdbc.tx.Loop;
import io.domainbus.spi.DurableSubscriptions;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Recipient;
import io.domainbus.spi.Source;
import io.domainbus.spi.Track;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One instance's relay, as the bus and the outbox see it. It puts the parts of this package together. Safe to use from any thread. */
public final class Relay implements Source {
    private static final Logger log = LoggerFactory.getLogger(Relay.class);
    private static final AtomicInteger numbers = new AtomicInteger();
    private static final long TIME_TO_RECORD_SECONDS = 10;

    /** Each is the most that any subscription has, except that {@code retrying} is the sum. */
    public record Counts(boolean active, long passed, int inFlight, int retrying) {}

    private final Shared shared;
    private final List<Seat> seats = new CopyOnWriteArrayList<>();
    private final DurableSubscriptions subscriptions;
    private final Predicate<Relay> reports;
    private final Lease lease;
    private final Feeder feeder;
    private final Keeper keeper;
    private final Housekeeping housekeeping;
    private final CompletableFuture<Void> stopped;
    private final boolean feedsInline;
    private final long youngUntil;
    private final AtomicLong passed = new AtomicLong();
    private volatile boolean started;

    @GuardedBy("this")
    private boolean stopping;

    /** Each event of the log is wrapped before it is offered. It looks at the health only while it reports. */
    public Relay(
            Shared shared,
            UnaryOperator<Envelope> wrap,
            boolean feedsInline,
            DurableSubscriptions subscriptions,
            Predicate<Relay> reports) {
        this.feedsInline = feedsInline;
        this.shared = shared;
        this.subscriptions = subscriptions;
        this.reports = reports;
        lease = new Lease(shared, shared.process() + ":" + numbers.incrementAndGet());
        feeder = new Feeder(shared, lease, seats, wrap, this::wakeKeeper);
        keeper = new Keeper(shared, lease, feeder, seats);
        housekeeping = new Housekeeping(shared, feeder, seats);
        youngUntil = System.nanoTime() + shared.settings().youth().toNanos();
        stopped = keeper.stopped.thenRun(() -> {
            feeder.stop();
            housekeeping.stop();
        });
    }

    /** Starts its threads, and waits until the subscriptions that exist have been recorded. */
    public void start() {
        started = true;
        List.of(feeder.loop, keeper.loop, housekeeping.loop).forEach(Loop::wake);
        awaitRecorded(seats);
    }

    @Override
    public void opened(Recipient recipient, boolean callerMayWait) {
        SubscriptionOptions options = recipient.options();
        if (options.isInline() && !feedsInline) {
            return;
        }
        boolean fromNow = options.isOnEveryInstance() || System.nanoTime() - youngUntil >= 0;
        long start = options.isFromStart() ? 0 : fromNow ? feeder.end() : shared.furthest();
        Seat seat = new Seat(recipient, start, shared.codec(), lease, feeder.loop::wake, this::wakeKeeper);
        synchronized (this) {
            if (stopping) {
                return;
            }
            seats.add(seat);
        }
        wakeKeeper();
        if (callerMayWait && started) {
            awaitRecorded(List.of(seat));
        }
    }

    @Override
    public CompletionStage<Void> closing(Recipient recipient) {
        return leave(
                seats.stream().filter(seat -> seat.recipient.equals(recipient)).toList());
    }

    @Override
    public void busClosed() {
        var unused = stop(Duration.ZERO);
    }

    @Override
    public Health look() {
        return reports.test(this) ? new Survey(shared, seats).take() : Health.NONE;
    }

    @Override
    public Health unheard() {
        return Survey.UNHEARD;
    }

    @Override
    public Optional<DurableSubscriptions> durableSubscriptions() {
        return Optional.of(subscriptions);
    }

    /** Makes it look at the outbox now. */
    public void wake() {
        feeder.wake();
    }

    public CompletionStage<Void> whenDrained() {
        return housekeeping.whenDrained();
    }

    public CompletionStage<Void> whenStopped() {
        return stopped.copy();
    }

    /** Lets go of every subscription, once its running handlers have ended or the grace has. */
    public CompletableFuture<Void> stop(Duration grace) {
        synchronized (this) {
            stopping = true;
        }
        counts();
        CompletableFuture<Void> left = leave(seats);
        keeper.stop();
        var unused = left.copy()
                .completeOnTimeout(null, grace.toNanos(), TimeUnit.NANOSECONDS)
                .thenRunAsync(() -> seats.forEach(Seat::abandon))
                .thenCompose(abandoned -> left)
                .thenCompose(gone -> keeper.stopped.completeOnTimeout(null, 1, TimeUnit.SECONDS));
        return stopped.copy();
    }

    public Counts counts() {
        boolean active = false;
        int inFlight = 0;
        int retrying = 0;
        for (Seat seat : seats) {
            long before = seat.passedBefore;
            Holding held = seat.holding;
            Track.Status status = held != null ? held.track.status() : new Track.Status(0, 0, 0, 0);
            active |= held != null && seat.holds() && !keeper.stopped.isDone();
            passed.accumulateAndGet(before + status.passed(), Math::max);
            inFlight = Math.max(inFlight, status.inFlight());
            retrying += status.retrying();
        }
        return new Counts(active, passed.get(), inFlight, retrying);
    }

    private CompletableFuture<Void> leave(List<Seat> which) {
        List<Seat> leaving = List.copyOf(which);
        leaving.forEach(Seat::leave);
        return CompletableFuture.allOf(leaving.stream()
                .map(seat -> seat.left.thenRun(() -> passed.accumulateAndGet(seat.passedBefore, Math::max)))
                .toArray(CompletableFuture<?>[]::new));
    }

    private void wakeKeeper() {
        if (started) {
            keeper.loop.wake();
        }
    }

    private static void awaitRecorded(List<Seat> which) {
        try {
            CompletableFuture.allOf(which.stream().map(seat -> seat.recorded).toArray(CompletableFuture<?>[]::new))
                    .get(TIME_TO_RECORD_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException slow) {
            log.warn("The database is slow to record the subscriptions; the relay keeps trying");
        }
    }
}
