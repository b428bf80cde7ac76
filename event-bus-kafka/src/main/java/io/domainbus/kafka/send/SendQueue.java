package io.domainbus.kafka.send;

import static java.util.Objects.requireNonNull;

import io.domainbus.BusClosedException;
import io.domainbus.DomainEvent;
import io.domainbus.EventBusException;
import io.domainbus.kafka.send.Call.Refusal;
import io.domainbus.kafka.send.Call.Run;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Failures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which record may be sent next. Its monitor guards it and its calls.
 *
 * <p>Each aggregate with unsent events has a lane of runs. Invariant: a lane's first run is either in {@code ready} or
 * has one record with the producer, and the others wait. Kafka's producer alone would not do: when it gives up on a
 * record, it still sends the later ones of that key.
 */
final class SendQueue {
    static final long MAX_BYTES = 64L << 20;
    static final Duration HOLD = Duration.ofSeconds(30);

    private final String topic;
    private final LongSupplier nanoTime;
    private final Map<String, Deque<Run>> lanes = new HashMap<>();
    private final Deque<Run> ready = new ArrayDeque<>();
    private final Deque<Call> ended = new ArrayDeque<>();
    /** Aggregates that take no new event until a failed one is repeated; the first to lapse comes first. */
    private final Map<String, Hold> holds = new LinkedHashMap<>();

    private long bytes;
    private boolean closed;

    SendQueue(String topic, LongSupplier nanoTime) {
        this.topic = topic;
        this.nanoTime = nanoTime;
    }

    /** Queues a call's runs. Returns false if none was queued, and the call is the caller's to announce. */
    synchronized boolean add(Call call) {
        forgetLapsedHolds();
        boolean full = !call.callerWaits && bytes > 0 && bytes + call.bytes() > MAX_BYTES;
        for (Run run : call.runs()) {
            Hold hold = holds.get(run.aggregateId);
            if (closed) {
                run.end(this::closedBefore);
            } else if (hold != null && !hold.repeats().contains(run.nextEvent().eventId())) {
                run.end(event -> notStored(event, "it would overtake " + hold.failed() + ", which failed", null));
            } else if (full) {
                holdBehind(run);
                run.end(event -> notStored(event, "64 MB of events are already waiting for the broker", null));
            } else {
                holds.remove(run.aggregateId);
                enqueue(run);
            }
        }
        if (call.hasEnded()) {
            return false;
        }
        bytes += call.bytes();
        notifyAll();
        return true;
    }

    /** Waits for something to do. Returns false once the queue is closed and every call has been announced. */
    synchronized boolean awaitWork() throws InterruptedException {
        while (ready.isEmpty() && ended.isEmpty()) {
            if (closed && lanes.isEmpty()) {
                return false;
            }
            wait();
        }
        return true;
    }

    /** Returns a run whose next record is to be sent, and then reported as {@link #stored} or {@link #failed}. */
    synchronized @Nullable Run pollReady() {
        Run run = ready.poll();
        for (; run != null && run.call().stage.isCancelled(); run = ready.poll()) {
            pass(run);
        }
        return run;
    }

    synchronized @Nullable Call pollEnded() {
        return ended.poll();
    }

    synchronized void stored(Run run) {
        if (run.advance()) {
            ready.add(run);
        } else {
            pass(run);
        }
        notifyAll();
    }

    /** Fails a run, and those behind it. */
    synchronized void failed(Run run, Throwable cause) {
        holds.remove(run.aggregateId);
        Refusal refusal = event -> notStored(event, Failures.summary(cause), cause);
        for (Run each : requireNonNull(lanes.remove(run.aggregateId))) {
            holdBehind(each);
            end(each, refusal);
        }
        notifyAll();
    }

    /** Fails every run that is ready, for a cause that would meet each in turn. */
    synchronized void failReady(Throwable cause) {
        for (Run run = ready.poll(); run != null; run = ready.poll()) {
            failed(run, cause);
        }
    }

    /** Refuses new calls. */
    synchronized void close() {
        closed = true;
        notifyAll();
    }

    private void enqueue(Run run) {
        Deque<Run> lane = lanes.computeIfAbsent(run.aggregateId, id -> new ArrayDeque<>(1));
        lane.add(run);
        if (lane.size() == 1) {
            ready.add(run);
        }
    }

    /** Ends a lane's first run, which is stored or withdrawn, and gives the turn to the next. */
    private void pass(Run run) {
        Deque<Run> lane = requireNonNull(lanes.get(run.aggregateId));
        end(lane.remove(), null);
        if (lane.isEmpty()) {
            lanes.remove(run.aggregateId);
        } else {
            ready.add(lane.element());
        }
    }

    private void end(Run run, @Nullable Refusal refusal) {
        run.end(refusal);
        if (run.call().hasEnded()) {
            bytes -= run.call().bytes();
            ended.add(run.call());
        }
    }

    private void holdBehind(Run run) {
        if (!run.call().callerWaits && !run.call().stage.isCancelled()) {
            holds.computeIfAbsent(run.aggregateId, id -> new Hold(run.idsUpToNext(), nanoTime.getAsLong()));
        }
    }

    private void forgetLapsedHolds() {
        var oldestFirst = holds.values().iterator();
        while (oldestFirst.hasNext()
                && nanoTime.getAsLong() - oldestFirst.next().since() >= HOLD.toNanos()) {
            oldestFirst.remove();
        }
    }

    private EventBusException closedBefore(DomainEvent event) {
        return new BusClosedException(
                "The publisher of " + topic + " is closed, and refused " + EventNames.describe(event));
    }

    private EventBusException notStored(DomainEvent event, String reason, @Nullable Throwable cause) {
        return new EventBusException(
                "Could not store " + EventNames.describe(event) + " in " + topic + ": " + reason, cause);
    }

    /** Holds an aggregate back until a call starts with one of {@code repeats}, the last of which failed. */
    private record Hold(List<UUID> repeats, long since) {
        String failed() {
            return "event " + repeats.get(repeats.size() - 1);
        }
    }
}
