package io.domainbus.core.dispatch;

import io.domainbus.DomainEvent;
import io.domainbus.UndecodableEvent;
import io.domainbus.core.support.EventContext;
import io.domainbus.core.support.Handler;
import io.domainbus.core.support.Settlement;
import io.domainbus.spi.Tenure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The deliveries of one call to a batch handler: the first few of each of its lanes. Guarded by the subscription's lock.
 *
 * <p>A batch that fails blames none of its events. Each may then only be in a batch of half the size, and so on, until the one
 * at fault fails alone. From there it goes the way of any failure, and stays alone.
 */
final class Batch {
    /** Each event has a trace of its own. Any other header, such as a tenant, may matter to the handler. */
    private static final Pattern TRACE_HEADER = Pattern.compile("(?i)traceparent|tracestate|b3|x-b3-.*");

    final List<Lane> lanes = new ArrayList<>();

    /** Those of its deliveries, each once. */
    final List<Tenure> tenures = new ArrayList<>(1);

    private final List<Delivery> deliveries = new ArrayList<>();
    private final Handler.Batching batching;
    private final Delivery first;
    private final @Nullable Object group;
    private int limit;

    /** Starts with the delivery that the lane has just started. */
    Batch(Handler.Batching batching, int maxBatch, Lane lane) {
        this.batching = batching;
        first = lane.queue.element();
        group = mayShareACall(first, 1) ? batching.groupOf().apply(first.event.getClass()) : null;
        limit = group == null ? 1 : maxBatch;
        add(lane, first);
    }

    int size() {
        return deliveries.size();
    }

    boolean hasRoom() {
        return size() < limit;
    }

    /** Returns whether a delivery that has not started may join. */
    boolean admits(Delivery next) {
        return size() < Math.min(limit, next.batchLimit)
                && mayShareACall(next, 0)
                && (next.event.getClass() == first.event.getClass()
                        || Objects.equals(group, batching.groupOf().apply(next.event.getClass())))
                && (next.headers().equals(first.headers()) || butTrace(next).equals(butTrace(first)));
    }

    void add(Lane lane, Delivery delivery) {
        if (lane.batch != this) {
            lane.batch = this;
            lane.inBatch = 0;
            lanes.add(lane);
        }
        lane.inBatch++;
        deliveries.add(delivery);
        Tenure tenure = delivery.tenure();
        if (tenure != null && !tenures.contains(tenure)) {
            tenures.add(tenure);
        }
        limit = Math.min(limit, delivery.batchLimit);
    }

    List<DomainEvent> events() {
        deliveries.sort(Comparator.comparingLong(delivery -> delivery.turn));
        return deliveries.stream().map(Delivery::event).toList();
    }

    /** Returns what its events' contexts have in common. A follow-up may be any one's. */
    EventContext context() {
        List<Settlement> causes = new ArrayList<>();
        boolean sameMdc = true;
        boolean sameScopes = true;
        boolean sameHeaders = true;
        for (Delivery each : deliveries) {
            sameMdc &= Objects.equals(each.context.mdc(), first.context.mdc());
            sameScopes &= each.context.scopes().equals(first.context.scopes());
            sameHeaders &= each.headers().equals(first.headers());
            if (each.context.cause() != null) {
                causes.add(each.context.cause());
            }
        }
        return new EventContext(
                sameMdc ? first.context.mdc() : null,
                sameScopes ? first.context.scopes() : List.of(),
                sameHeaders ? first.headers() : butTrace(first),
                causes.isEmpty() ? null : Settlement.forAll(causes));
    }

    /** Makes its deliveries ready for smaller batches. */
    void halve() {
        for (Delivery each : deliveries) {
            each.attempts = 0;
            each.batchLimit = (size() + 1) / 2;
        }
    }

    private static boolean mayShareACall(Delivery delivery, int attempts) {
        return delivery.attempts == attempts
                && delivery.letter() == null
                && !(delivery.event instanceof UndecodableEvent);
    }

    private static Map<String, String> butTrace(Delivery delivery) {
        return delivery.headers().entrySet().stream()
                .filter(header -> !TRACE_HEADER.matcher(header.getKey()).matches())
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
