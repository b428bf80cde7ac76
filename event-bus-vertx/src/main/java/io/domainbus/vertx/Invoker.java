package io.domainbus.vertx;

import static java.util.Objects.requireNonNull;

import io.domainbus.DomainEvent;
import io.domainbus.EventNames;
import io.domainbus.ProcessedEventStore;
import io.domainbus.UndecodableEvent;
import io.domainbus.UndecodableEventException;
import io.domainbus.vertx.Handler.Call;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls a handler with what its options put around it: deduplication, context, injected faults and timing. Needs no lock. */
final class Invoker {
    private final Subscriber subscriber;
    private final Observers observers;
    private final Threads threads;
    private final Call plain;
    private final Call timed = this::timed;
    private final @Nullable ProcessedEventStore processed;

    Invoker(Subscriber subscriber, Handler handler, Threads threads) {
        this.subscriber = subscriber;
        this.threads = threads;
        observers = subscriber.engine.observers;
        processed = subscriber.options.processedEvents().orElse(null);
        FaultInjector faults = subscriber.engine.settings.faultInjector();
        plain = faults == null
                ? handler.call()
                : event -> {
                    faults.beforeAttempt(subscriber.name(), event);
                    return handler.call().handle(event);
                };
    }

    /** Returns the call for a bare event. */
    Call call() {
        return observers.timeAttempts() ? timed : plain;
    }

    void invokeInline(DomainEvent event) throws Exception {
        if (processed == null) {
            call().handle(event);
        } else {
            invoke(new Attempt(new Delivery(event, null, null)));
        }
    }

    /** Makes an attempt. Returns the stage to await, or null if it has succeeded. */
    @Nullable
    CompletionStage<?> invoke(Attempt attempt) throws Exception {
        DomainEvent event = attempt.delivery.event;
        if (event instanceof UndecodableEvent undecodable) {
            throw new UndecodableEventException(undecodable);
        }
        if (attempt.delivery.letter != null && !subscriber.accepts(event.getClass())) {
            return null; // it was stored while its type was unknown
        }
        return processed == null ? callUnlessStopped(attempt) : deduplicated(attempt, processed);
    }

    private @Nullable CompletionStage<?> deduplicated(Attempt attempt, ProcessedEventStore store) throws Exception {
        Supplier<Boolean> isDuplicate = () -> store.contains(subscriber.name(), attempt.delivery.event.eventId());
        if (threads.isLoop() && store.mayBlock()) {
            return CompletableFuture.supplyAsync(isDuplicate, threads::runStore)
                    .thenComposeAsync(
                            duplicate -> duplicate ? Stages.DONE : callOnLoop(attempt, store), threads::runHandler);
        }
        return isDuplicate.get() ? null : callAndRecord(attempt, store);
    }

    private CompletionStage<Void> callOnLoop(Attempt attempt, ProcessedEventStore store) {
        try {
            return requireNonNull(callAndRecord(attempt, store));
        } catch (Exception error) {
            return CompletableFuture.failedStage(error);
        }
    }

    private @Nullable CompletionStage<Void> callAndRecord(Attempt attempt, ProcessedEventStore store) throws Exception {
        CompletionStage<?> stage = callUnlessStopped(attempt);
        Runnable record = () -> record(attempt, store);
        if (stage == null) {
            record.run();
            return null;
        }
        return store.mayBlock() ? stage.thenRunAsync(record, threads::runStore) : stage.thenRun(record);
    }

    private void record(Attempt attempt, ProcessedEventStore store) {
        DomainEvent event = attempt.delivery.event;
        try {
            if (attempt.secure()) {
                store.add(subscriber.name(), event.eventId());
            }
        } catch (RuntimeException failure) {
            // Failing the attempt would make certain the repeat that the record is there to prevent.
            subscriber.log.error(
                    () -> "handled " + EventNames.describe(event) + ", but could not record that", failure);
        }
    }

    private @Nullable CompletionStage<?> callUnlessStopped(Attempt attempt) throws Exception {
        if (attempt.isStopped()) {
            throw new CancellationException("Stopped before the handler was called");
        }
        CompletionStage<?> stage = callInContext(attempt.delivery, call());
        if (stage != null) {
            attempt.awaits(stage);
        }
        return stage;
    }

    @SuppressWarnings("try") // the scope is only there to be closed
    @Nullable
    CompletionStage<?> callInContext(Delivery delivery, Call call) throws Exception {
        try (AutoCloseable scope = delivery.context != null ? delivery.context.restore() : null) {
            return call.handle(delivery.event);
        }
    }

    private @Nullable CompletionStage<?> timed(DomainEvent event) throws Exception {
        long start = subscriber.engine.scheduler.nanoTime();
        CompletionStage<?> stage = null;
        try {
            stage = plain.handle(event);
            return stage;
        } finally {
            if (stage == null) {
                reportTime(start);
            } else {
                Stages.whenDone(stage, error -> reportTime(start));
            }
        }
    }

    private void reportTime(long start) {
        long nanos = subscriber.engine.scheduler.nanoTime() - start;
        observers.tell(observer -> observer.onAttemptTimed(subscriber.name(), nanos));
    }
}
