package io.domainbus.vertx;

import io.domainbus.BusScheduler;
import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.HandlerError;
import io.domainbus.StalledAggregate;
import io.domainbus.StalledAggregate.State;
import io.domainbus.vertx.Delivery.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains, at one moment, what a subscription is stuck on. Its private methods run under the lanes' lock. */
final class Diagnosis {
    private static final Duration LONG = Duration.ofSeconds(1);
    private static final Comparator<Stall> OLDEST_EVENT_FIRST = Comparator.comparing(
                    (Stall stall) -> stall.event().metadata().occurredAt())
            .thenComparing(stall -> stall.event().eventId());

    private final Lanes lanes;
    private final Instant now;
    private final long nanoTime;

    Diagnosis(Lanes lanes) {
        this.lanes = lanes;
        BusScheduler scheduler = lanes.subscriber.engine.scheduler;
        now = scheduler.clock().instant();
        nanoTime = scheduler.nanoTime();
    }

    List<StalledAggregate> stalled(int limit) {
        return lanes.read(() -> oldest(limit)).stream().map(Stall::report).toList();
    }

    Duration oldestPendingAge() {
        return lanes.read(() -> firstEvents()
                .map(event -> Duration.between(event.metadata().occurredAt(), now))
                .filter(age -> !age.isNegative())
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO));
    }

    /** Completes the sentence "It is …". */
    String explain() {
        if (lanes.read(lanes.backlogs::isLoading)) {
            return "waiting to read its parked aggregates from the dead-letter queue";
        }
        Optional<String> stuck = lanes.read(this::longestHoldingAPlace).map(stall -> stall.describe(now));
        Buffer pausedFor = lanes.subscriber.buffer.pausedFor;
        if (pausedFor != null) {
            return stuck.map(text -> text + ", and ").orElse("") + "paused until there is room in "
                    + pausedFor.describe();
        }
        return stuck.orElse("not stuck on any one event, but slower than its publishers");
    }

    private List<Stall> oldest(int limit) {
        List<Stall> stalls = Stream.concat(running().filter(this::hasLasted), troubled())
                .sorted(OLDEST_EVENT_FIRST)
                .limit(limit)
                .toList();
        Map<String, Long> inInbox = new HashMap<>();
        stalls.forEach(stall -> inInbox.put(stall.event().aggregateId(), 0L));
        if (!stalls.isEmpty()) {
            lanes.items()
                    .map(item -> Delivery.eventOf(item).aggregateId())
                    .forEach(id -> inInbox.computeIfPresent(id, (key, count) -> count + 1));
        }
        return stalls.stream()
                .map(stall ->
                        stall.plusWaiting(inInbox.getOrDefault(stall.event().aggregateId(), 0L)))
                .toList();
    }

    private boolean hasLasted(Stall stall) {
        return !stall.since().isAfter(now.minus(LONG));
    }

    private Stream<DomainEvent> firstEvents() {
        Stream<Delivery> ofLanes =
                lanes.all().stream().flatMap(lane -> lane.deliveries().limit(1));
        return Stream.concat(ofLanes, lanes.items().findFirst().stream()).map(Delivery::eventOf);
    }

    private Optional<Stall> longestHoldingAPlace() {
        return Stream.concat(running(), troubled().filter(stall -> stall.state() != State.DEAD_LETTERED))
                .min(Comparator.comparing(Stall::since));
    }

    /** The counts of waiting events here and in {@link #troubled} leave out the inbox. */
    private Stream<Stall> running() {
        if (lanes.isClosed()) {
            return Stream.empty();
        }
        Dispatcher dispatcher = lanes.dispatcher;
        List<Stall> running = new ArrayList<>();
        for (Attempt attempt : dispatcher.running) {
            running.add(
                    of(attempt.delivery, State.RUNNING_LONG, at(attempt.startedAt), null, behindFirst(attempt.lane())));
        }
        long head = lanes.head();
        if (dispatcher.express.isIn(head)) {
            DomainEvent event = Delivery.eventOf(lanes.subscriber.buffer.inbox.get(head));
            Instant since = at(dispatcher.watchdog.since(head));
            // -1, since the event itself is still in the inbox.
            running.add(new Stall(event, State.RUNNING_LONG, since, 1, Optional::empty, null, -1));
        }
        return running.stream();
    }

    private Stream<Stall> troubled() {
        Set<Lane> running = lanes.dispatcher.running.stream().map(Attempt::lane).collect(Collectors.toSet());
        return lanes.all().stream()
                .filter(lane -> !running.contains(lane))
                .flatMap(lane -> Stream.ofNullable(troubled(lane)));
    }

    private @Nullable Stall troubled(Lane lane) {
        Trouble trouble = lane.trouble;
        Delivery first = lane.deliveries().findFirst().orElse(null);
        if (trouble != null && first != null && trouble.storeError != null) {
            return awaitingStore(lane, trouble, first, trouble.storeError);
        }
        if (trouble != null && trouble.parkedBehind != null) {
            boolean ours = trouble.diedHere || !lanes.subscriber.engine.feeds.isForeign(lane.aggregateId);
            return ours ? deadLettered(lane, trouble, trouble.parkedBehind) : null;
        }
        if (first == null || first.failure == null) {
            return null;
        }
        Instant next = first.failure.nextAttempt();
        State state = next != null ? State.BACKING_OFF : State.AWAITING_DEAD_LETTER_QUEUE;
        return of(first, state, first.failure.at(), next, behindFirst(lane));
    }

    private Stall awaitingStore(Lane lane, Trouble trouble, Delivery first, HandlerError storeError) {
        Instant parkedSince = trouble.parkedBehind != null ? trouble.parkedBehind.attemptedAt() : now;
        return new Stall(
                first.event,
                State.AWAITING_DEAD_LETTER_QUEUE,
                first.failure != null ? first.failure.at() : parkedSince,
                first.attempts,
                () -> Optional.of(storeError),
                due(trouble.storeTimer),
                lane.deliveries().count() - 1);
    }

    private static Stall deadLettered(Lane lane, Trouble trouble, DeadLetter letter) {
        return new Stall(
                letter.event(),
                State.DEAD_LETTERED,
                letter.attemptedAt(),
                Delivery.attemptsAt(letter),
                letter::error,
                due(trouble.healTimer),
                behindFirst(lane));
    }

    private static Stall of(Delivery delivery, State state, Instant since, @Nullable Instant next, long waiting) {
        Failure failure = delivery.failure;
        DeadLetter letter = delivery.letter;
        Supplier<Optional<HandlerError>> error = () -> failure != null
                ? Optional.of(failure.description().get())
                : Optional.ofNullable(letter).flatMap(DeadLetter::error);
        return new Stall(delivery.event, state, since, delivery.attempts, error, next, waiting);
    }

    private static long behindFirst(Lane lane) {
        Trouble trouble = lane.trouble;
        long letters =
                trouble != null && (trouble.parkedBehind != null || trouble.redriving != null) ? trouble.letters : 0;
        return letters + lane.queue.size() - 1;
    }

    private static @Nullable Instant due(Trouble.@Nullable Timer timer) {
        return timer != null ? timer.due() : null;
    }

    private Instant at(long nanos) {
        return now.minusNanos(nanoTime - nanos);
    }
}
