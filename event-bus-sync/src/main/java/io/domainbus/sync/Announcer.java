package io.domainbus.sync;

import io.domainbus.BusClosedException;
import io.domainbus.EventBus;
import io.domainbus.InlineHandlerException;
import io.domainbus.support.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Hands a partition's committed events to the bus, in order, until it takes them. One call is under way at a time, so a
 * refused event is never overtaken. Only the partition's writer uses it.
 */
final class Announcer {
    /** The writer pauses while this many events wait behind the call that is under way. */
    private static final int WAITING_LIMIT = 8;

    private final EventBus bus;
    private final boolean untilSettled;
    private final Reporter reporter;
    private final Executor writer;
    private final Alarm retry;

    /** The events of the call that is under way, or is to be repeated, come first. */
    private final List<BatchApplied> pending = new ArrayList<>();

    private int underWay;
    private long added;
    private long handedOver;
    private int refusals;
    private boolean busClosed;

    Announcer(Settings settings, Reporter reporter, Executor writer) {
        this.bus = settings.bus();
        this.untilSettled = settings.store().durable();
        this.reporter = reporter;
        this.writer = writer;
        this.retry = new Alarm(settings.scheduler(), writer);
    }

    /** Queues those of the events that it has not had before. */
    void add(List<BatchApplied> events) {
        for (BatchApplied event : events) {
            if (event.aggregateVersion() > added) {
                added = event.aggregateVersion();
                pending.add(event);
            }
        }
    }

    boolean hasRoom() {
        return pending.size() - underWay < WAITING_LIMIT;
    }

    /** Returns the version up to which this announcer's events are the bus's to deliver. */
    long handedOver() {
        return handedOver;
    }

    boolean isPendingUpTo(long version) {
        return !pending.isEmpty() && pending.get(0).aggregateVersion() <= version;
    }

    /** Returns whether there is nothing left that waiting could achieve. */
    boolean isSpent() {
        return pending.isEmpty() || busClosed;
    }

    void publish() {
        if (underWay == 0 && !pending.isEmpty()) {
            underWay = pending.size();
            call();
        }
    }

    void close() {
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
            retry.set(reporter.backOff("bus", error, ++refusals), this::call);
            return;
        }
        if (error != null) {
            reporter.report("bus", error, 1, Duration.ZERO);
        }
        handedOver = pending.get(underWay - 1).aggregateVersion();
        pending.subList(0, underWay).clear();
        underWay = 0;
        refusals = 0;
        busClosed = false;
    }
}
