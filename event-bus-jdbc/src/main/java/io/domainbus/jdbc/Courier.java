package io.domainbus.jdbc;

import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventSink;
import io.domainbus.jdbc.Window.Call;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries a window's rows to the sink during one tenure, and takes note of how each call ends. For the relay's thread
 * alone: the sink's threads only add to {@code outcomes}.
 */
final class Courier {
    private static final Logger log = LoggerFactory.getLogger(Courier.class);
    private static final long SLICE = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LOG_INTERVAL = TimeUnit.SECONDS.toNanos(10);

    private final Tenure tenure;
    private final Window window;
    private final EventCodec codec;
    private final EventSink sink;
    private final Runnable onOutcome;
    private final Queue<Outcome> outcomes = new ConcurrentLinkedQueue<>();
    private volatile boolean signalling = true;
    private long nextLog = System.nanoTime();

    Courier(Tenure tenure, Window window, EventCodec codec, EventSink sink, Runnable onOutcome) {
        this.tenure = tenure;
        this.window = window;
        this.codec = codec;
        this.sink = sink;
        this.onOutcome = onOutcome;
    }

    /** Starts the calls that are ready. Returns false if it stopped early, as slow inline handlers make it. */
    boolean send() {
        long start = System.nanoTime();
        for (long now = start; now - start < SLICE && !tenure.isOver(); now = System.nanoTime()) {
            Call call = window.nextCall(now);
            if (call == null) {
                return true;
            }
            CompletableFuture<Void> stage = publish(call);
            tenure.track(stage);
            var unused = stage.whenComplete((done, failure) -> {
                outcomes.add(new Outcome(call, stage, failure));
                if (signalling) {
                    onOutcome.run();
                }
            });
        }
        return false;
    }

    /** Sets whether the end of a call is signalled. Look at {@link #hasOutcomes} after turning that on. */
    void signalOutcomes(boolean wanted) {
        signalling = wanted;
    }

    boolean hasOutcomes() {
        return !outcomes.isEmpty();
    }

    /** Passes the rows of settled calls on to be deleted, and lets the lanes of failed calls back off. */
    void collect(Acknowledgements settled) {
        long now = System.nanoTime();
        for (Outcome outcome = outcomes.poll(); outcome != null; outcome = outcomes.poll()) {
            tenure.forget(outcome.stage());
            if (outcome.failure() == null) {
                settled.add(outcome.call().rows(), now);
                window.settled(outcome.call());
            } else {
                window.failed(outcome.call(), now);
                report(outcome.call().rows().get(0).event(), outcome.failure(), now);
            }
        }
    }

    private CompletableFuture<Void> publish(Call call) {
        try {
            List<DomainEvent> events = new ArrayList<>(call.rows().size());
            call.rows().forEach(row -> events.add(row.event().decode(codec)));
            return sink.publishAndSettle(events).toCompletableFuture();
        } catch (RuntimeException | Error failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    private void report(StoredEvent first, Throwable failure, long now) {
        if (now - nextLog >= 0 && !tenure.isOver()) {
            nextLog = now + LOG_INTERVAL;
            log.warn(
                    "Cannot relay {} {} (aggregate '{}'); it stays in the outbox and will be tried again: {}",
                    Text.line(first.name()),
                    Text.line(first.eventId()),
                    Text.line(first.aggregateId()),
                    Failures.stackTrace(Failures.unwrap(failure)));
        }
    }

    private record Outcome(
            Call call,
            CompletableFuture<Void> stage,
            @Nullable Throwable failure) {}
}
