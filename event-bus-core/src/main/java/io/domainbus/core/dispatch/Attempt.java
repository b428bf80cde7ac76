package io.domainbus.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.domainbus.DomainEvent;
import io.domainbus.core.support.EventContext;
import io.domainbus.core.support.Settlement;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.Tenure;
import io.domainbus.support.TimedAttempt;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One call of the handler. Guarded by the subscription's lock, except for the race between its timeout and its end. */
public final class Attempt implements TimedAttempt {
    private static final AtomicReferenceFieldUpdater<Attempt, State> STATE =
            AtomicReferenceFieldUpdater.newUpdater(Attempt.class, State.class, "state");

    private enum State {
        STOPPED,
        SECURED
    }

    /** The event, or the first of a batch. */
    final DomainEvent event;

    final EventContext context;

    /** Counts from 1, through redrives. */
    final int number;

    final boolean isRedrive;

    /** Null for a call that is inline or part of a run. */
    final @Nullable Lane lane;

    /** Null unless it has several events. */
    final @Nullable Batch batch;

    /** Those under which its events are lent. Set on construction. */
    List<Tenure> tenures = List.of();

    /** The batch's events, less the duplicates once those are known. */
    private volatile @Nullable List<DomainEvent> events;

    /** Its place in the list of open attempts, or -1 once it has ended. */
    int index = -1;

    /** The thread that is inside the handler, until that returns. */
    @Nullable
    Thread thread;

    long startedAt;

    private volatile @Nullable CompletionStage<?> stage;
    private volatile @Nullable State state; // null while it is open, which spares a fence
    private int vouchedFor;
    private boolean succeededAtOnce;

    /** Ends as its stage does, or when it is stopped. Only for an attempt of a run whose stage was pending on return. */
    volatile @Nullable CompletableFuture<Void> over;

    Attempt(DomainEvent event, EventContext context) {
        this(event, context, 1, false, null, null);
    }

    Attempt(Lane lane, Delivery delivery) {
        this(delivery.event, delivery.context, delivery.allAttempts(), delivery.letter() != null, lane, null);
        Tenure tenure = delivery.tenure();
        tenures = tenure == null ? List.of() : List.of(tenure);
    }

    Attempt(Batch batch, List<DomainEvent> events) {
        this(events.get(0), batch.context(), 1, false, batch.lanes.get(0), batch);
        this.events = events;
        tenures = batch.tenures;
    }

    private Attempt(
            DomainEvent event,
            EventContext context,
            int number,
            boolean isRedrive,
            @Nullable Lane lane,
            @Nullable Batch batch) {
        this.batch = batch;
        this.event = event;
        this.context = context;
        this.number = number;
        this.isRedrive = isRedrive;
        this.lane = lane;
    }

    public List<DomainEvent> events() {
        List<DomainEvent> several = events;
        return several != null ? several : List.of(event);
    }

    public boolean hasEvent(Predicate<DomainEvent> test) {
        return batch != null ? events().stream().anyMatch(test) : test.test(event);
    }

    /** Leaves out the events that fail a test. Returns false if none is left. */
    boolean keepOnly(Predicate<DomainEvent> test) {
        if (batch == null) {
            return test.test(event);
        }
        events = events().stream().filter(test).toList();
        return !events().isEmpty();
    }

    List<Lane> lanes() {
        return batch != null ? batch.lanes : List.of(lane());
    }

    /** Returns the stored event that waits for what this attempt publishes, if any. */
    public @Nullable Settlement cause() {
        return context.cause();
    }

    /** Lets a publishing call of doubtful origin pass for this attempt's, unless so many already have. */
    public synchronized boolean vouch(int limit) {
        boolean may = vouchedFor < limit;
        vouchedFor += may ? 1 : 0;
        return may;
    }

    Lane lane() {
        return requireNonNull(lane);
    }

    /** Returns whether a timeout or a close has stopped it. */
    boolean isStopped() {
        return state == State.STOPPED;
    }

    /** Returns false if it is too late, or already done. */
    boolean stop() {
        return STATE.compareAndSet(this, null, State.STOPPED);
    }

    @Override
    public void secure() {
        if (!STATE.compareAndSet(this, null, State.SECURED)) {
            checkNotStopped();
        }
    }

    @Override
    public void checkNotStopped() {
        if (isStopped()) {
            throw new CancellationException("The attempt has timed out, or its subscription has closed");
        }
    }

    /** Remembers the handler's stage, so that stopping can cancel it. */
    void awaits(CompletionStage<?> returned) {
        stage = returned;
        if (isStopped()) {
            cancelStage();
        }
    }

    /** Returns whether the stage has succeeded already. If not, {@link #over} will tell how it ends. Called in the attempt. */
    boolean hasSucceeded(CompletionStage<?> returned) {
        Thread own = Thread.currentThread();
        Stages.whenDone(returned, error -> {
            if (error == null && Thread.currentThread() == own && over == null) {
                succeededAtOnce = true;
            } else {
                STATE.compareAndSet(this, null, State.SECURED); // it can no longer time out
                Stages.end(outlast(), error);
            }
        });
        if (!succeededAtOnce) {
            CompletableFuture<Void> outcome = outlast();
            if (isStopped()) {
                outcome.complete(null);
            }
        }
        return succeededAtOnce;
    }

    private synchronized CompletableFuture<Void> outlast() {
        CompletableFuture<Void> outcome = over != null ? over : new CompletableFuture<>();
        over = outcome;
        return outcome;
    }

    /** Runs the stage's continuations, so not under the subscription's lock. */
    void cancelStage() {
        CompletionStage<?> awaited = stage;
        try {
            if (awaited != null) {
                awaited.toCompletableFuture().cancel(true);
            }
        } catch (RuntimeException cannotBeCancelled) {
            // The attempt has failed all the same, and the stage's outcome is ignored.
        }
        CompletableFuture<Void> awaitedByRun = over;
        if (awaitedByRun != null) {
            awaitedByRun.complete(null);
        }
    }
}
