package io.domainbus.core.publish;

import io.domainbus.BusScheduler;
import io.domainbus.DomainEvent;
import io.domainbus.EventBusException;
import io.domainbus.InlineHandlerException;
import io.domainbus.Registration;
import io.domainbus.core.dispatch.Buffer;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.support.Environment;
import io.domainbus.core.support.Settlement;
import io.domainbus.core.support.Spin;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.EventNames;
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

    private final Environment environment;
    private final BusScheduler scheduler;
    private final Admission admission;
    private final Origins origins;
    private final Duration timeout;

    Waiting(Environment environment, Admission admission, Origins origins, Duration timeout) {
        this.environment = environment;
        this.admission = admission;
        this.origins = origins;
        this.timeout = timeout;
        scheduler = environment.scheduler();
    }

    /** Returns once the events are accepted. */
    void block(Publication call) {
        if (!offer(call, Patience.THREAD)) {
            submit(call, scheduler.mayBlock() ? Patience.THREAD : Patience.NONE);
            await(call);
        }
        RuntimeException failure = call.failure();
        if (failure != null) {
            throw failure;
        }
    }

    CompletionStage<Void> untilAccepted(Publication call) {
        submitAsStage(call);
        if (call.decided.isDone() && call.failure() == null) {
            return Stages.DONE;
        }
        CompletableFuture<Void> accepted = new CompletableFuture<>();
        Stages.whenDone(call.decided, never -> {
            if (call.failure() instanceof InlineHandlerException failure) {
                environment.log().error("failed an asynchronous call", failure);
            }
            Stages.end(accepted, call.failure());
        });
        // An outsider's next call may well be made in this one's continuation.
        Runnable prelude = Origin.OUTSIDE.equals(call.origin) ? origins::learnOutsideThread : () -> {};
        return cancellable(call, environment.replies().to(accepted, prelude));
    }

    CompletionStage<Void> untilSettled(Publication call, Settlement settlement) {
        Dispatcher handler = origins.of(call).handler();
        if (handler != null) {
            // The handler may wait for the stage, so nothing may pause for the handler meanwhile.
            admission.exemptFromPausing(handler, settlement.done());
        }
        submitAsStage(call);
        return cancellable(call, environment.replies().to(settlement.done()));
    }

    CompletionStage<Void> refused(EventBusException refusal, DomainEvent... events) {
        log(refusal, events);
        return CompletableFuture.failedFuture(refusal);
    }

    private boolean offer(Publication call, Patience patience) {
        if (admission.offer(call)) {
            return true;
        }
        for (Part part : call.parts) {
            if (!spinForRoom(part.buffer, part.size, patience)) {
                return false;
            }
        }
        return admission.offer(call);
    }

    private void submit(Publication call, Patience patience) {
        Settlement cause = call.context.cause();
        if (cause != null) {
            cause.expect(1);
            Stages.whenDone(call.decided, never -> cause.settleOne());
        }
        admission.submit(call, origins.of(call), patience);
        if (!call.decided.isDone() && origins.of(call).handler() == null) {
            origins.learnOutsideThread();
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
                    obstacle -> new EventBusException(
                            "Interrupted while waiting for room in the " + obstacle, interrupted));
            Thread.currentThread().interrupt();
        }
        call.decided.join(); // whoever decided has let go of the lock, and is about to say so
    }

    private void submitAsStage(Publication call) {
        if (offer(call, Patience.STAGE)) {
            return;
        }
        submit(call, Patience.STAGE);
        if (timeout.isZero()) {
            giveUp(call);
        }
        Registration timer = call.decided.isDone() ? () -> {} : scheduler.schedule(timeout, () -> giveUp(call));
        Stages.whenDone(call.decided, never -> {
            timer.close();
            if (call.refusal != null && !call.wasCancelled) {
                log(call.refusal, call.events);
            }
        });
    }

    private CompletableFuture<Void> cancellable(Publication call, CompletableFuture<Void> reply) {
        Stages.whenDone(reply, error -> {
            if (reply.isCancelled()) {
                call.wasCancelled = true;
                admission.refuse(
                        call,
                        obstacle ->
                                new EventBusException("A call waiting for room in the " + obstacle + " was cancelled"));
                call.withdraw();
            }
        });
        return reply;
    }

    private void giveUp(Publication call) {
        admission.refuse(call, obstacle -> obstacle.refusal("had no room for " + timeout.toMillis() + " ms"));
    }

    /** The caller of a method that returns a stage may never look at it. */
    private void log(RuntimeException refusal, DomainEvent[] events) {
        environment
                .log()
                .warn(() -> "refused %s%s: %s"
                        .formatted(
                                events.length == 0 ? "an empty batch" : EventNames.describe(events[0]),
                                events.length > 1 ? " and " + (events.length - 1) + " more" : "",
                                refusal.getMessage()));
    }

    /**
     * Spares an outside publisher the cost of waiting, for some microseconds, when a busy consumer is about to make room.
     * Returns whether it is worth offering again.
     */
    boolean spinForRoom(Route route, Patience patience) {
        for (Buffer buffer : route.buffers) {
            if (!spinForRoom(buffer, 1, patience)) {
                return false;
            }
        }
        return true;
    }

    private boolean spinForRoom(Buffer buffer, int events, Patience patience) {
        boolean mayPause = true;
        int round = 0;
        for (; !buffer.seemsToTake(events); round++) {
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

    /** A caller that does not sleep spins only if nobody waits yet, or a stuck buffer would slow each of its calls. */
    private boolean shouldSpin(Buffer buffer, Patience patience) {
        return (patience == Patience.STAGE ? !buffer.isWanted() : scheduler.mayBlock()) && !origins.isInQueuedHandler();
    }

    /**
     * A slow consumer frees a place every few pauses, so that its publisher would spin for good: a whole core, beside
     * handlers that mostly sleep. A nap lets room collect, and is too short for a full buffer to run dry.
     */
    private static void napIfTrickling(Buffer buffer, int events) {
        int capacity = buffer.policy().capacity();
        if (capacity >= LARGE_BUFFER
                && !buffer.seemsToTake(events + TRICKLE)
                && Spin.pause()
                && !buffer.seemsToTake(events + TRICKLE)) {
            LockSupport.parkNanos(Math.min(LONGEST_NAP_NANOS, capacity * NAP_NANOS_PER_PLACE));
        }
    }
}
