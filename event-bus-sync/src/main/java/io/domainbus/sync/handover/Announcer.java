package io.domainbus.sync.handover;

import io.domainbus.BusClosedException;
import io.domainbus.BusScheduler;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.InlineHandlerException;
import io.domainbus.spi.Backoff;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.support.Failures;
import io.domainbus.sync.support.Alarm;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Hands a partition's committed events to the bus, in order, until it takes them. One call is under way at a time, so a
 * refused event is never overtaken. Only the partition's writer uses it.
 */
public final class Announcer<E extends DomainEvent> {
    /** The writer pauses while this many events wait behind the call that is under way. */
    private static final int WAITING_LIMIT = 8;

    /** Who is told that the bus has refused events, or that an inline handler has failed. */
    public interface Reports {
        void failed(Throwable error, int attempt, Duration delay);
    }

    private final EventBus bus;
    private final boolean untilSettled;
    private final Reports reports;
    private final Executor writer;
    private final Alarm retry;

    /** The events of the call that is under way, or is to be repeated, come first. */
    private final List<E> pending = new ArrayList<>();

    private int underWay;
    private long added;
    private long handedOver;
    private int refusals;
    private boolean busClosed;
    private @Nullable E latest;

    /** With a durable store, an event is the bus's only when its handlers have settled it. */
    public Announcer(EventBus bus, BusScheduler scheduler, boolean durable, Reports reports, Executor writer) {
        this.bus = bus;
        this.untilSettled = durable;
        this.reports = reports;
        this.writer = writer;
        this.retry = new Alarm(scheduler, writer);
    }

    /** Queues those of the events that it has not had before. */
    public void add(List<E> events) {
        for (E event : events) {
            if (event.aggregateVersion() > added) {
                added = event.aggregateVersion();
                pending.add(event);
                latest = event;
            }
        }
    }

    public boolean hasRoom() {
        return pending.size() - underWay < WAITING_LIMIT;
    }

    /** Returns the version up to which the store may forget its events: the bus has them, and will not lose them sooner. */
    public long handedOver() {
        if (!untilSettled || latest == null || bus.deadLetters() instanceof DurableDeadLetterQueue) {
            return handedOver;
        }
        return Math.min(handedOver, new Letters(bus.deadLetters(), latest.aggregateId()).clearUpTo(latest.getClass()));
    }

    /** Returns when refused events will be offered again. Safe to call from any thread. */
    public Optional<Instant> nextAttempt() {
        return retry.dueAt();
    }

    public boolean isPendingUpTo(long version) {
        return !pending.isEmpty() && pending.get(0).aggregateVersion() <= version;
    }

    /** Returns whether there is nothing left that waiting could achieve. */
    public boolean isSpent() {
        return pending.isEmpty() || busClosed;
    }

    public void publish() {
        if (underWay == 0 && !pending.isEmpty()) {
            underWay = pending.size();
            call();
        }
    }

    public void close() {
        retry.close();
    }

    private void call() {
        CompletableFuture.completedStage(List.copyOf(pending.subList(0, underWay)))
                .thenCompose(untilSettled ? bus::publishAndSettle : bus::publishAllAsync)
                .whenComplete((done, error) -> writer.execute(() -> answered(error)));
    }

    private void answered(@Nullable Throwable failure) {
        Throwable error = failure == null ? null : Failures.unwrap(failure);
        if (error != null && !(error instanceof InlineHandlerException)) {
            busClosed = error instanceof BusClosedException;
            Duration delay = Backoff.after(++refusals);
            reports.failed(error, refusals, delay);
            retry.set(delay, this::call);
            return;
        }
        if (error != null) {
            reports.failed(error, 1, Duration.ZERO);
        }
        handedOver = pending.get(underWay - 1).aggregateVersion();
        pending.subList(0, underWay).clear();
        underWay = 0;
        refusals = 0;
        busClosed = false;
    }
}
