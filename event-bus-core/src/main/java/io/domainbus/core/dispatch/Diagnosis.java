package io.domainbus.core.dispatch;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.HandlerError;
import io.domainbus.Health.Problem;
import io.domainbus.StalledAggregate;
import io.domainbus.StalledAggregate.State;
import io.domainbus.spi.HandlerErrors;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says, at one moment, what a subscription is stuck on. Its private methods run under the subscription's lock. */
public final class Diagnosis {
    private static final Comparator<Stall> OLDEST_EVENT_FIRST = Comparator.comparing(
                    (Stall stall) -> stall.event().metadata().occurredAt())
            .thenComparing(stall -> stall.event().eventId());

    private final Setup setup;
    private final Guard guard;
    private final Lanes lanes;
    private final Inbox inbox;
    private final Crew crew;

    private final Instant now;
    private final long nanoTime;

    Diagnosis(Setup setup, Guard guard, Lanes lanes, Inbox inbox, Crew crew) {
        this.setup = setup;
        this.guard = guard;
        this.lanes = lanes;
        this.inbox = inbox;
        this.crew = crew;

        now = setup.environment().now();
        nanoTime = setup.scheduler().nanoTime();
    }

    public List<StalledAggregate> stalled(int limit) {
        return guard.read(() -> oldest(limit)).stream().map(Stall::report).toList();
    }

    public Duration oldestPendingAge() {
        return guard.read(() -> Stream.concat(lanes.firstDeliveries(), inInbox().findFirst().stream())
                .map(item -> Duration.between(Delivery.eventOf(item).metadata().occurredAt(), now))
                .filter(age -> !age.isNegative())
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO));
    }

    /** Completes the sentence "It is …" for what has longest held a place in the buffer. */
    Optional<String> stuckOn() {
        return longest(state -> state != State.DEAD_LETTERED).map(stall -> stall.describe(now));
    }

    /** Returns what becomes a problem if it goes on: the call that has run longest, and what holds the others up. */
    public List<Problem> problems() {
        Optional<Problem> hung = longest(state -> state == State.RUNNING_LONG)
                .map(stall -> new Problem(Problem.Kind.HUNG, stall.since(), "It is " + stall.describe(now)));
        Optional<Problem> behind = stuckOn().map(cause -> new Problem(Problem.Kind.BEHIND, now, "It is " + cause));
        return Stream.concat(hung.stream(), behind.stream()).toList();
    }

    /** Completes the sentence "It is …" for one aggregate. */
    public String explain(String aggregateId) {
        return guard.read(() -> of(lanes.find(aggregateId).stream())
                        .filter(stall -> stall.event().aggregateId().equals(aggregateId))
                        .findAny())
                .map(stall -> stall.describe(now))
                .orElse("catching up");
    }

    private Optional<Stall> longest(Predicate<State> states) {
        return guard.read(() -> of(lanes.all().stream().filter(lane -> !lane.queue.isEmpty()))
                .filter(stall -> states.test(stall.state()))
                .min(Comparator.comparing(Stall::since)));
    }

    private List<Stall> oldest(int limit) {
        Instant longAgo = now.minus(Watchdog.LONG);
        List<Stall> stalls = of(lanes.all().stream())
                .filter(stall ->
                        stall.state() != State.RUNNING_LONG || !stall.since().isAfter(longAgo))
                .sorted(OLDEST_EVENT_FIRST)
                .limit(limit)
                .toList();
        Map<String, Long> waiting = new HashMap<>();
        stalls.forEach(stall -> waiting.put(stall.event().aggregateId(), 0L));
        if (!stalls.isEmpty()) {
            inInbox()
                    .map(item -> Delivery.eventOf(item).aggregateId())
                    .forEach(id -> waiting.computeIfPresent(id, (key, count) -> count + 1));
        }
        return stalls.stream()
                .map(stall ->
                        stall.plusWaiting(waiting.getOrDefault(stall.event().aggregateId(), 0L)))
                .toList();
    }

    private Stream<Object> inInbox() {
        return guard.isClosed() ? Stream.empty() : inbox.itemsFrom(inbox.head()).filter(Delivery::isPending);
    }

    /** Returns the stalls of these lanes and of the run. Their counts of waiting events leave out the inbox. */
    private Stream<Stall> of(Stream<Lane> which) {
        Map<Lane, Instant> running = new HashMap<>();
        crew.attempts
                .open()
                .forEach(attempt -> attempt.lanes().forEach(lane -> running.put(lane, at(attempt.startedAt))));
        Stream<Stall> ofLanes = which.flatMap(lane -> Stream.ofNullable(of(lane, running.get(lane))));
        return Stream.concat(ofLanes, Stream.ofNullable(ofRun()));
    }

    private @Nullable Stall ofRun() {
        long position = guard.isClosed() ? -1 : crew.run.position();
        if (position < 0) {
            return null;
        }
        DomainEvent event = Delivery.eventOf(inbox.get(position));
        // -1 waiting, since the event itself is still in the inbox.
        return new Stall(event, State.RUNNING_LONG, at(crew.watchdog.since(position)), 1, Optional::empty, null, -1);
    }

    private @Nullable Stall of(Lane lane, @Nullable Instant runningSince) {
        Delivery first = lane.queue.peek();
        Failure failure = first != null ? first.failure : null;
        Hold hold = lane.hold;
        if (first != null && runningSince != null) {
            return of(lane, first, State.RUNNING_LONG, runningSince, null);
        } else if (first != null && hold != null && hold.storeError() != null) {
            return awaitingStore(lane, first, hold, hold.storeError());
        } else if (first != null && failure != null) {
            State state = first.isExhausted() ? State.AWAITING_DEAD_LETTER_QUEUE : State.BACKING_OFF;
            return first.isRedriven() ? null : of(lane, first, state, failure.at(), failure.nextAttempt());
        } else if (hold != null && hold.first() != null) {
            Hold.First letter = hold.first();
            return new Stall(
                    letter.event(),
                    State.DEAD_LETTERED,
                    letter.at(),
                    letter.attempts(),
                    letter::error,
                    hold.nextAttempt(),
                    behindFirst(lane));
        }
        return null;
    }

    private Stall awaitingStore(Lane lane, Delivery first, Hold hold, Throwable storeError) {
        Instant parkedSince = hold.first() != null ? hold.first().at() : now;
        return new Stall(
                first.event,
                State.AWAITING_DEAD_LETTER_QUEUE,
                first.failure != null ? first.failure.at() : parkedSince,
                first.allAttempts(),
                () -> Optional.of(HandlerErrors.of(setup.name(), first.event, storeError)),
                hold.nextAttempt(),
                lane.queue.size() - 1);
    }

    private Stall of(Lane lane, Delivery first, State state, Instant since, @Nullable Instant next) {
        Failure failure = first.failure;
        Supplier<Optional<HandlerError>> error = () -> failure != null
                ? Optional.of(HandlerErrors.of(setup.name(), first.event, failure.error()))
                : Optional.ofNullable(first.letter()).flatMap(DeadLetter::error);
        return new Stall(first.event, state, since, first.allAttempts(), error, next, behindFirst(lane));
    }

    /** A letter that is being redriven is both among the letters and in the lane. */
    private static long behindFirst(Lane lane) {
        boolean redriving = !lane.queue.isEmpty() && lane.queue.element().letter() != null;
        return (lane.hold != null ? lane.hold.letters() : 0) + lane.queue.size() - (redriving ? 2 : 1);
    }

    private Instant at(long nanos) {
        return now.minusNanos(nanoTime - nanos);
    }
}
