package io.domainbus.vertx;

import io.domainbus.ContextPropagator.Captured;
import io.domainbus.DomainEvent;
import io.domainbus.InlineHandlerException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One publishing call on its way through {@link Admission}: planned into shares, perhaps waiting, then accepted or
 * refused, once. The publisher owns it until it is submitted, the admission lock until it is decided, and then the thread
 * that decided it, which announces the outcome after unlocking.
 */
final class Publication implements Comparable<Publication> {
    /** Completes, never exceptionally, once the outcome has been announced. */
    final CompletableFuture<Void> decided = new CompletableFuture<>();

    final DomainEvent[] events;
    final @Nullable Settlement settlement;
    volatile boolean wasCancelled;

    private final Engine engine;
    private final @Nullable Captured context;
    private final @Nullable InlineHandlerException inlineFailure;
    private final @Nullable Subscriber source;

    private @Nullable Routes plannedFor;
    private List<Share> shares = List.of();
    private List<DomainEvent> unrouted = List.of();
    private @Nullable Set<String> aggregates;
    private @Nullable Supplier<RuntimeException> reason;
    private @Nullable RuntimeException refusal;

    // Where it waits; see WaitingRoom.
    long turn = Long.MAX_VALUE;
    boolean isWaiting;

    @Nullable
    Buffer blocker;

    @Nullable
    Buffer chargedTo;

    Publication(
            Engine engine,
            DomainEvent[] events,
            @Nullable Captured context,
            @Nullable Settlement settlement,
            @Nullable InlineHandlerException inlineFailure) {
        this.engine = engine;
        this.events = events;
        this.context = context;
        this.settlement = settlement;
        this.inlineFailure = inlineFailure;
        source = engine.caller().source;
        plan(engine.admission.routes());
    }

    /** Returns the subscription whose handler is publishing, or null for an outside publisher. */
    @Nullable
    Subscriber source() {
        return source;
    }

    List<Share> shares() {
        return shares;
    }

    boolean allShares(Predicate<Share> test) {
        for (Share share : shares) {
            if (!test.test(share)) {
                return false;
            }
        }
        return true;
    }

    /** Returns how many of the events go to a buffer. */
    int sizeFor(Buffer buffer) {
        for (Share share : shares) {
            if (share.buffer == buffer) {
                return share.size;
            }
        }
        return 0;
    }

    Set<String> aggregates() {
        if (aggregates == null) {
            aggregates = events.length == 1
                    ? Set.of(events[0].aggregateId())
                    : Arrays.stream(events).map(DomainEvent::aggregateId).collect(Collectors.toSet());
        }
        return aggregates;
    }

    /** Splits the events by target, unless that is already done for these routes. */
    void plan(Routes routes) {
        if (routes == plannedFor || events.length == 0) {
            return;
        }
        plannedFor = routes;
        Route common = commonRoute(routes);
        if (common != null) {
            shares = new ArrayList<>(common.queued.length);
            for (Buffer buffer : common.queued) {
                shares.add(new Share(buffer, events, events.length));
            }
            unrouted = common.isEmpty() ? Arrays.asList(events) : List.of();
        } else {
            split(routes);
        }
        if (context != null || settlement != null) {
            shares.forEach(this::wrap);
        }
    }

    private @Nullable Route commonRoute(Routes routes) {
        Route first = routes.of(events[0]);
        for (int i = 1; i < events.length; i++) {
            if (events[i].getClass() != events[i - 1].getClass() && routes.of(events[i]) != first) {
                return null;
            }
        }
        return first;
    }

    private void split(Routes routes) {
        Map<Buffer, Share> byBuffer = new LinkedHashMap<>();
        unrouted = new ArrayList<>();
        for (DomainEvent event : events) {
            Route route = routes.of(event);
            if (route.isEmpty()) {
                unrouted.add(event);
            }
            for (Buffer buffer : route.queued) {
                byBuffer.computeIfAbsent(buffer, target -> new Share(target, new Object[4], 0))
                        .add(event);
            }
        }
        shares = List.copyOf(byBuffer.values());
    }

    private void wrap(Share share) {
        Object[] deliveries = new Object[share.size];
        Arrays.setAll(deliveries, i -> new Delivery((DomainEvent) share.items[i], context, settlement));
        share.items = deliveries;
    }

    /** Appends every share, with or without room. Under the admission lock. */
    void accept() {
        if (settlement != null && settlement.needsSubscription && plannedFor != null && plannedFor.isEmpty()) {
            refuse(Feeds::noSubscription);
            return;
        }
        for (Share share : shares) {
            if (settlement != null) {
                settlement.expect(share.size);
            }
            share.buffer.append(share);
        }
    }

    /** Records a refusal. Under the admission lock, so the exception is made later: explaining takes another lock. */
    void refuse(Supplier<RuntimeException> reason) {
        this.reason = reason;
    }

    /** Tells the targets, the observers and the caller of the outcome. */
    void announce() {
        if (reason != null) {
            refusal = reason.get();
            if (inlineFailure != null) {
                refusal.addSuppressed(inlineFailure);
            }
        } else {
            Consumer<DomainEvent> listener = engine.settings.acceptanceListener();
            if (listener != null) {
                Arrays.stream(events).forEach(listener);
            }
            for (Share share : shares) {
                share.reportDropped();
                share.buffer.appended(shares.size());
            }
            unrouted.forEach(event -> engine.observers.tell(observer -> observer.onUnrouted(event)));
        }
        if (settlement != null && refusal != null) {
            settlement.fail(refusal);
        } else if (settlement != null) {
            settlement.settleOne();
        }
        decided.complete(null);
    }

    @Nullable
    RuntimeException refusal() {
        return refusal;
    }

    /** Returns what to tell the caller, once decided. */
    @Nullable
    RuntimeException failure() {
        return refusal != null ? refusal : inlineFailure;
    }

    /** Withdraws the deliveries of a decided {@code publishAndSettle} that have not started. */
    void withdraw() {
        if (settlement != null) {
            shares.forEach(share -> share.buffer.subscriber.withdraw(share));
            settlement.cancel();
        }
    }

    @Override
    public int compareTo(Publication other) {
        return Long.compare(turn, other.turn);
    }
}
