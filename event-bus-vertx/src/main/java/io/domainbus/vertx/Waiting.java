package io.domainbus.vertx;

import io.domainbus.BusScheduler;
import io.domainbus.DomainEvent;
import io.domainbus.EventBusException;
import io.domainbus.EventNames;
import io.domainbus.InlineHandlerException;
import io.domainbus.Registration;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;

/** The three ways in which a caller waits for its {@link Publication}: on its thread, on a stage, or until settled. */
final class Waiting {
    private static final int SPINS = 12;
    /** Fewer places than this, freed in two pauses, mark a consumer as slow. */
    private static final int TRICKLE = 4;

    private static final int LARGE_BUFFER = 128;
    private static final long NAP_NANOS_PER_PLACE = 1_000;
    private static final long LONGEST_NAP_NANOS = 1_000_000;

    private final Engine engine;
    private final Admission admission;
    private final BusScheduler scheduler;
    private final Duration timeout;

    Waiting(Engine engine) {
        this.engine = engine;
        admission = engine.admission;
        scheduler = engine.scheduler;
        timeout = engine.settings.publishTimeout();
    }

    /** Returns once the events are accepted. */
    void block(Publication call) {
        if (!offer(call, Patience.THREAD)) {
            admission.submit(call, scheduler.mayBlock() ? Patience.THREAD : Patience.NONE);
            await(call);
        }
        RuntimeException failure = call.failure();
        if (failure != null) {
            throw failure;
        }
    }

    private void await(Publication call) {
        try {
            if (!call.decided.isDone() && !scheduler.await(call.decided, timeout)) {
                giveUp(call);
            }
        } catch (InterruptedException interrupted) {
            admission.refuse(
                    call,
                    blocker -> new EventBusException(
                            "Interrupted while waiting for room in " + blocker.describe(), interrupted));
            Thread.currentThread().interrupt();
        }
        call.decided.join(); // whoever decided has let go of the lock, and is about to say so
    }

    private boolean offer(Publication call, Patience patience) {
        return admission.offer(call)
                || (call.allShares(share -> spinForRoom(share.buffer, share.size, patience)) && admission.offer(call));
    }

    /**
     * Spares an outside publisher the cost of waiting, for some microseconds, when a busy consumer is about to make room.
     * Returns whether it is worth offering again.
     */
    boolean spinForRoom(Buffer buffer, int events, Patience patience) {
        boolean mayPause = true;
        int round = 0;
        for (; buffer.isBounded() && !buffer.seemsToHaveRoom(events); round++) {
            if (!mayPause || round == SPINS || (round == 0 && !shouldSpin(buffer, patience))) {
                return false;
            }
            mayPause = Spin.pause();
        }
        if (round > 0 && patience == Patience.THREAD) {
            napIfTrickling(buffer, events);
        }
        return true;
    }

    /**
     * A slow consumer frees a place every few pauses, so that its publisher would spin for good: a whole core, beside
     * handlers that mostly sleep. A nap lets room collect, and is too short for a full buffer to run dry.
     */
    private static void napIfTrickling(Buffer buffer, int events) {
        int capacity = buffer.policy.capacity();
        if (capacity >= LARGE_BUFFER
                && !buffer.seemsToHaveRoom(events + TRICKLE)
                && Spin.pause()
                && !buffer.seemsToHaveRoom(events + TRICKLE)) {
            LockSupport.parkNanos(Math.min(LONGEST_NAP_NANOS, capacity * NAP_NANOS_PER_PLACE));
        }
    }

    /** A caller that does not sleep spins only if nobody waits yet, or a stuck buffer would slow each of its calls. */
    private boolean shouldSpin(Buffer buffer, Patience patience) {
        return (patience == Patience.STAGE ? !buffer.wanted : scheduler.mayBlock()) && engine.caller().source == null;
    }

    CompletionStage<Void> untilAccepted(Publication call) {
        submit(call);
        if (call.decided.isDone() && call.failure() == null) {
            return Stages.DONE;
        }
        CompletableFuture<Void> accepted = new CompletableFuture<>();
        Stages.whenDone(call.decided, never -> {
            if (call.failure() instanceof InlineHandlerException failure) {
                engine.log.error("failed an asynchronous call", failure);
            }
            Stages.end(accepted, call.failure());
        });
        return reply(call, accepted);
    }

    CompletionStage<Void> untilSettled(Publication call, Settlement settlement) {
        Subscriber source = call.source();
        if (source != null) {
            // The handler may wait for the stage, so nothing may pause for the handler meanwhile.
            admission.exemptFromPausing(source.buffer, settlement.done);
        }
        submit(call);
        return reply(call, settlement.done);
    }

    CompletionStage<Void> refused(EventBusException refusal, DomainEvent... events) {
        log(refusal, events);
        return CompletableFuture.failedFuture(refusal);
    }

    /** The caller of a method that returns a stage may never look at it. */
    private void log(RuntimeException refusal, DomainEvent[] events) {
        engine.log.warn(() -> "refused %s%s: %s"
                .formatted(
                        events.length == 0 ? "an empty batch" : EventNames.describe(events[0]),
                        events.length > 1 ? " and " + (events.length - 1) + " more" : "",
                        refusal.getMessage()));
    }

    private void submit(Publication call) {
        if (offer(call, Patience.STAGE)) {
            return;
        }
        admission.submit(call, Patience.STAGE);
        if (timeout.isZero()) {
            giveUp(call);
        }
        Registration timer = call.decided.isDone() ? () -> {} : scheduler.schedule(timeout, () -> giveUp(call));
        Stages.whenDone(call.decided, never -> {
            timer.close();
            RuntimeException refusal = call.refusal();
            if (refusal != null && !call.wasCancelled) {
                log(refusal, call.events);
            }
        });
    }

    private CompletableFuture<Void> reply(Publication call, CompletableFuture<Void> outcome) {
        CompletableFuture<Void> reply = engine.replies.to(outcome);
        Stages.whenDone(reply, error -> {
            if (reply.isCancelled()) {
                call.wasCancelled = true;
                admission.refuse(
                        call,
                        blocker -> new EventBusException(
                                "A call waiting for room in " + blocker.describe() + " was cancelled"));
                call.withdraw();
            }
        });
        return reply;
    }

    private void giveUp(Publication call) {
        admission.refuse(call, blocker -> blocker.full("had no room for " + timeout.toMillis() + " ms"));
    }
}
