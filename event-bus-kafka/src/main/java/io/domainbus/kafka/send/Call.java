package io.domainbus.kafka.send;

import io.domainbus.DomainEvent;
import io.domainbus.EventBusException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** One call of the publisher, split by aggregate. Guarded by the {@link SendQueue} once it is there. */
public final class Call {
    /** About what an event's metadata and bookkeeping take on the heap, beside its data. */
    private static final int OVERHEAD_BYTES = 400;

    public final CompletableFuture<Void> stage = new CompletableFuture<>();
    /** Whether the calling thread blocks, and so hears of a failure before it can publish again. */
    final boolean callerWaits;

    private final Map<String, Run> runs = new LinkedHashMap<>();
    private long bytes;
    private int endedRuns;
    private @Nullable EventBusException failure;

    public Call(boolean callerWaits) {
        this.callerWaits = callerWaits;
    }

    public void add(DomainEvent event, ProducerRecord<String, byte[]> record) {
        Run run = runs.computeIfAbsent(event.aggregateId(), Run::new);
        run.events.add(event);
        run.records.add(record);
        bytes += OVERHEAD_BYTES + record.value().length;
        for (Header header : record.headers()) {
            bytes += header.value().length;
        }
    }

    Collection<Run> runs() {
        return runs.values();
    }

    long bytes() {
        return bytes;
    }

    boolean hasEnded() {
        return endedRuns == runs.size();
    }

    /** Tells the caller, once the call has ended. Not under the lock. */
    void announce() {
        if (failure == null) {
            stage.complete(null);
        } else {
            stage.completeExceptionally(failure);
        }
    }

    /** Why events are not sent. Given the first of them, it makes the error for their call. */
    interface Refusal extends Function<DomainEvent, EventBusException> {}

    /** The call's events of one aggregate, which are sent one by one. */
    final class Run {
        final String aggregateId;
        private final List<DomainEvent> events = new ArrayList<>(1);
        private final List<ProducerRecord<String, byte[]>> records = new ArrayList<>(1);
        private int stored;

        private Run(String aggregateId) {
            this.aggregateId = aggregateId;
        }

        Call call() {
            return Call.this;
        }

        DomainEvent nextEvent() {
            return events.get(stored);
        }

        ProducerRecord<String, byte[]> nextRecord() {
            return records.get(stored);
        }

        /** Moves past the record that was stored, and returns whether there is another. */
        boolean advance() {
            return ++stored < records.size();
        }

        /** Returns the events from which a repeat may start, without passing over the next one. */
        List<UUID> idsUpToNext() {
            return events.stream().limit(stored + 1L).map(DomainEvent::eventId).toList();
        }

        void end(@Nullable Refusal refusal) {
            endedRuns++;
            if (failure == null && refusal != null) {
                failure = refusal.apply(nextEvent());
            }
        }
    }
}
