package io.domainbus.vertx;

import io.domainbus.BusScheduler;
import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.HandlerError;
import io.domainbus.StalledAggregate;
import io.domainbus.StalledAggregate.State;
import io.domainbus.support.EventNames;
import io.domainbus.support.Text;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains, at one moment, what a subscription is stuck on. Made and used under the lanes' lock. */
final class Diagnosis {
    private static final Duration LONG = Duration.ofSeconds(1);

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
        List<StalledAggregate> stalled = oldestFirst(Stream.concat(running(LONG), troubled()))
                .limit(limit)
                .toList();
        Map<String, Long> inInbox = new HashMap<>();
        stalled.forEach(each -> inInbox.put(each.aggregateId(), 0L));
        if (!stalled.isEmpty()) {
            lanes.items()
                    .forEach(item ->
                            inInbox.computeIfPresent(Delivery.eventOf(item).aggregateId(), (id, count) -> count + 1));
        }
        return stalled.stream()
                .map(each -> new StalledAggregate(
                        each.event(),
                        each.state(),
                        each.since(),
                        each.attempts(),
                        each.lastError(),
                        each.nextAttempt(),
                        Math.max(0, each.waiting() + inInbox.getOrDefault(each.aggregateId(), 0L))))
                .toList();
    }

    Duration oldestPendingAge() {
        Stream<DomainEvent> firstOfLanes =
                lanes.all().stream().flatMap(lane -> lane.deliveries().limit(1)).map(delivery -> delivery.event);
        return Stream.concat(firstOfLanes, lanes.items().findFirst().stream().map(Delivery::eventOf))
                .map(event -> Duration.between(event.metadata().occurredAt(), now))
                .filter(age -> !age.isNegative())
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    /** Completes the sentence "It is …". */
    String explain() {
        Buffer pausedFor = lanes.subscriber.buffer.pausedFor;
        if (lanes.backlogs.isLoading()) {
            return "waiting to read its parked aggregates from the dead-letter queue";
        }
        Stream<StalledAggregate> holdingPlaces = troubled().filter(each -> each.state() != State.DEAD_LETTERED);
        Optional<String> stuck = Stream.concat(running(Duration.ZERO), holdingPlaces)
                .min(Comparator.comparing(StalledAggregate::since))
                .map(this::describe);
        if (pausedFor != null) {
            return stuck.map(text -> text + ", and ").orElse("") + "paused until there is room in "
                    + pausedFor.describe();
        }
        return stuck.orElse("not stuck on any one event, but slower than its publishers");
    }

    private String describe(StalledAggregate stalled) {
        String event = EventNames.describe(stalled.event());
        String error = stalled.lastError()
                .map(last -> ": " + last.type() + ": " + Text.line(last.message()))
                .orElse("");
        return switch (stalled.state()) {
            case RUNNING_LONG ->
                "stuck on %s, running for about %d ms"
                        .formatted(event, Duration.between(stalled.since(), now).toMillis());
            case BACKING_OFF ->
                "stuck on %s, backing off after %d attempts%s".formatted(event, stalled.attempts(), error);
            case DEAD_LETTERED, AWAITING_DEAD_LETTER_QUEUE ->
                "stuck on %s, which the dead-letter queue has not taken%s".formatted(event, error);
        };
    }

    private static Stream<StalledAggregate> oldestFirst(Stream<StalledAggregate> stalled) {
        return stalled.sorted(Comparator.comparing(
                        (StalledAggregate each) -> each.event().metadata().occurredAt())
                .thenComparing(each -> each.event().eventId()));
    }

    /** The counts of waiting events here and in {@link #troubled} leave out the inbox. */
    private Stream<StalledAggregate> running(Duration atLeast) {
        Dispatcher dispatcher = lanes.dispatcher;
        List<StalledAggregate> running = new ArrayList<>();
        if (lanes.isClosed()) {
            return Stream.empty();
        }
        for (Attempt attempt : dispatcher.running) {
            running.add(
                    of(attempt.delivery, State.RUNNING_LONG, at(attempt.startedAt), null, behindFirst(attempt.lane())));
        }
        long head = lanes.head();
        Inbox inbox = lanes.subscriber.buffer.inbox;

        if (dispatcher.express.isIn(head)) {
            // -1, since the event itself is still in the inbox.
            running.add(new StalledAggregate(
                    Delivery.eventOf(inbox.get(head)),
                    State.RUNNING_LONG,
                    at(dispatcher.watchdog.since(head)),
                    1,
                    Optional.empty(),
                    Optional.empty(),
                    -1));
        }
        return running.stream().filter(each -> !each.since().isAfter(now.minus(atLeast)));
    }

    private Stream<StalledAggregate> troubled() {
        Set<Lane> running = lanes.dispatcher.running.stream().map(Attempt::lane).collect(Collectors.toSet());
        return lanes.all().stream()
                .filter(lane -> !running.contains(lane))
                .flatMap(lane -> Stream.ofNullable(troubled(lane)));
    }

    private @Nullable StalledAggregate troubled(Lane lane) {
        Trouble trouble = lane.trouble;
        Delivery first = lane.deliveries().findFirst().orElse(null);
        Failure failure = first != null ? first.failure : null;
        if (trouble != null && first != null && trouble.storeError != null) {
            Instant since = failure != null
                    ? failure.at()
                    : trouble.parkedBehind != null ? trouble.parkedBehind.attemptedAt() : now;
            return new StalledAggregate(
                    first.event,
                    State.AWAITING_DEAD_LETTER_QUEUE,
                    since,
                    first.attempts,
                    Optional.of(trouble.storeError),
                    due(trouble.storeTimer),
                    lane.deliveries().count() - 1);
        }
        if (trouble != null && trouble.parkedBehind != null) {
            DeadLetter letter = trouble.parkedBehind;
            boolean ours = trouble.diedHere || !lanes.subscriber.engine.feeds.isForeign(lane.aggregateId);
            int attempts = letter.error().isPresent() ? letter.retryCount() + 1 : 0;
            return ours
                    ? new StalledAggregate(
                            letter.event(),
                            State.DEAD_LETTERED,
                            letter.attemptedAt(),
                            attempts,
                            letter.error(),
                            due(trouble.healTimer),
                            behindFirst(lane))
                    : null;
        }
        if (first == null || failure == null) {
            return null;
        }
        State state = failure.nextAttempt() != null ? State.BACKING_OFF : State.AWAITING_DEAD_LETTER_QUEUE;
        return of(first, state, failure.at(), failure.nextAttempt(), behindFirst(lane));
    }

    private static StalledAggregate of(
            Delivery delivery, State state, Instant since, @Nullable Instant next, long waiting) {
        Optional<HandlerError> error = Optional.ofNullable(delivery.failure)
                .map(Failure::description)
                .or(() -> Optional.ofNullable(delivery.letter).flatMap(DeadLetter::error));
        return new StalledAggregate(
                delivery.event, state, since, delivery.attempts, error, Optional.ofNullable(next), waiting);
    }

    private static long behindFirst(Lane lane) {
        Trouble trouble = lane.trouble;
        long letters =
                trouble != null && (trouble.parkedBehind != null || trouble.redriving != null) ? trouble.letters : 0;
        return letters + lane.queue.size() - 1;
    }

    private static Optional<Instant> due(Trouble.@Nullable Timer timer) {
        return Optional.ofNullable(timer).map(Trouble.Timer::due);
    }

    private Instant at(long nanos) {
        return now.minusNanos(nanoTime - nanos);
    }
}
