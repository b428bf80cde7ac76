package io.domainbus.core;

import static io.domainbus.contract.OrderEvent.paid;
import static io.domainbus.contract.OrderEvent.placed;

import io.domainbus.BufferFullException;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventBusException;
import io.domainbus.InlineHandlerException;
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

    private final EventBus bus;
    private final Consumer<DomainEvent> onSettled;
    private final Map<String, Long> versions = new ConcurrentHashMap<>();

    RandomPublishers(EventBus bus, Consumer<DomainEvent> onSettled) {
        this.bus = bus;
        this.onSettled = onSettled;
    }

    /** Makes one call of any kind, for the aggregates of one publisher. */
    void publishAsOutsider(String publisher, Random random) {
        List<DomainEvent> batch = Stream.generate(() -> next(publisher + random.nextInt(4) + "-", random))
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

    void publishAsHandler(String aggregateId, Random random) {
        publish(List.of(next(aggregateId, random)));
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
            refused.addAll(batch);
        }
    }

    private void follow(List<DomainEvent> batch, CompletionStage<Void> stage) {
        stages.add(stage.handle((done, error) -> {
            Throwable cause = error == null ? null : Failures.unwrap(error);
            if (cause == null || cause instanceof InlineHandlerException) {
                accepted.addAll(batch);
            } else if (cause instanceof BufferFullException) {
                refused.addAll(batch);
            }
            return null;
        }));
    }

    private DomainEvent next(String aggregateId, Random random) {
        long version = versions.merge(aggregateId, 1L, Long::sum);
        return random.nextBoolean() ? placed(aggregateId, version) : paid(aggregateId, version);
    }
}
