package io.domainbus.core;

import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;

import io.domainbus.BufferFullException;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventBusException;
import io.domainbus.EventMetadata;
import io.domainbus.InlineHandlerException;
import io.domainbus.contract.OrderEvent;
import io.domainbus.support.Failures;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Publishes at random, and notes what each caller was told. An aggregate has one publisher at a time, so the order of
 * its versions is the order that the bus must keep.
 */
final class RandomPublishers {
    final Set<DomainEvent> accepted = ConcurrentHashMap.newKeySet();
    final Set<DomainEvent> refused = ConcurrentHashMap.newKeySet();
    final Queue<List<DomainEvent>> batches = new ConcurrentLinkedQueue<>();
    final Queue<CompletionStage<?>> stages = new ConcurrentLinkedQueue<>();

    /** Whether a call was refused since its aggregate had used its share. */
    volatile boolean metShare;

    private final EventBus bus;
    private final Consumer<DomainEvent> onSettled;
    private final Map<String, Long> versions = new ConcurrentHashMap<>();

    RandomPublishers(EventBus bus, Consumer<DomainEvent> onSettled) {
        this.bus = bus;
        this.onSettled = onSettled;
    }

    /** Makes one call of any kind, for the aggregates of one publisher. */
    void publishAsOutsider(String publisher, Random random) {
        List<DomainEvent> batch = Stream.generate(() -> next(publisher + pickAggregate(random) + "-", random))
                .limit(random.nextBoolean() ? 1 : random.nextInt(1, 9))
                .toList();
        batches.add(batch);
        switch (random.nextInt(8)) {
            case 0 -> follow(batch, bus.publishAllAsync(batch));
            case 1 -> follow(batch, bus.publishAndSettle(batch).thenRun(() -> batch.forEach(onSettled)));
            case 2 -> {
                CompletionStage<Void> stage = bus.publishAndSettle(batch);
                LockSupport.parkNanos(random.nextInt(200_000));
                stage.toCompletableFuture().cancel(false);
            }
            default -> publish(batch);
        }
    }

    /** Mostly one of four, and now and then one that will have no other event. */
    private static int pickAggregate(Random random) {
        return random.nextInt(8) == 0 ? random.nextInt(4, 1_000_000) : random.nextInt(4);
    }

    void publishAsHandler(String aggregateId, Random random) {
        publish(List.of(next(aggregateId, random)));
    }

    /** The event is of a type that outsiders publish too, and names its cause only half of the time. */
    CompletionStage<Void> publishAsContinuation(String aggregateId, DomainEvent cause, Random random) {
        EventMetadata metadata = next(aggregateId, random).metadata();
        DomainEvent event = new OrderEvent.Paid(random.nextBoolean() ? metadata.causedBy(cause) : metadata, 1);
        CompletionStage<Void> stage = bus.publishAsync(event);
        follow(List.of(event), stage);
        return stage;
    }

    /** An inline handler is not told what becomes of its event. */
    void publishInline(String aggregateId, Random random) {
        bus.publish(next(aggregateId, random));
    }

    private void publish(List<DomainEvent> batch) {
        try {
            bus.publishAll(batch);
            accepted.addAll(batch);
        } catch (InlineHandlerException acceptedAllTheSame) {
            accepted.addAll(batch);
        } catch (EventBusException refusal) {
            refused(batch, refusal);
        }
    }

    private void follow(List<DomainEvent> batch, CompletionStage<Void> stage) {
        stages.add(stage.handle((done, error) -> {
            Throwable cause = error == null ? null : Failures.unwrap(error);
            if (cause == null || cause instanceof InlineHandlerException) {
                accepted.addAll(batch);
            } else if (cause instanceof BufferFullException) {
                refused(batch, cause);
            }
            return null;
        }));
    }

    private void refused(List<DomainEvent> batch, Throwable reason) {
        refused.addAll(batch);
        if (reason.getMessage().contains("share of aggregate")) {
            metShare = true;
        }
    }

    private DomainEvent next(String aggregateId, Random random) {
        long version = versions.merge(aggregateId, 1L, Long::sum);
        return random.nextBoolean() ? placed(aggregateId, version) : paid(aggregateId, version);
    }
}
