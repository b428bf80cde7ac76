package io.domainbus.todo.adapter.http;

import io.domainbus.BufferPolicy;
import io.domainbus.DeadLetter;
import io.domainbus.EventBus;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionStats;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A snapshot of the bus, with each subscription's first few stalled aggregates and oldest dead letters. */
record BusReport(List<Row> subscriptions, List<Letter> deadLetters, long deadLetterCount) {
    static BusReport of(EventBus bus) {
        Map<String, Long> counts = bus.deadLetters().countsBySubscription();
        return new BusReport(
                bus.subscriptions().stream().map(Row::of).toList(),
                counts.keySet().stream()
                        .flatMap(name -> bus.deadLetters().list(name, 20).stream())
                        .map(Letter::of)
                        .toList(),
                counts.values().stream().mapToLong(Long::longValue).sum());
    }

    record Row(String name, String buffer, int capacity, SubscriptionStats stats, List<Stall> stalled) {
        static Row of(Subscription subscription) {
            Optional<BufferPolicy> buffer = subscription.options().buffer();
            return new Row(
                    subscription.name(),
                    buffer.map(policy -> policy.kind().name().toLowerCase(Locale.ROOT))
                            .orElse("inline"),
                    buffer.map(BufferPolicy::capacity).orElse(0),
                    subscription.stats(),
                    subscription.stalled(3).stream().map(Stall::of).toList());
        }
    }

    record Stall(
            String aggregateId,
            StalledAggregate.State state,
            int attempts,
            long waiting,
            @Nullable Long secondsToNextAttempt) {
        static Stall of(StalledAggregate stalled) {
            Optional<Long> seconds =
                    stalled.nextAttempt().map(next -> Math.max(0, Instant.now().until(next, ChronoUnit.SECONDS)) + 1);
            return new Stall(
                    stalled.aggregateId(),
                    stalled.state(),
                    stalled.attempts(),
                    stalled.waiting(),
                    seconds.orElse(null));
        }
    }

    /** A letter without an error is parked behind one that has. */
    record Letter(
            String subscription,
            EventSummary event,
            @Nullable String error,
            int attempts) {
        static Letter of(DeadLetter letter) {
            Optional<String> error =
                    letter.error().map(each -> each.message().isEmpty() ? each.type() : each.message());
            return new Letter(
                    letter.subscription(),
                    EventSummary.of(letter.event()),
                    error.orElse(null),
                    error.isPresent() ? letter.retryCount() + 1 : 0);
        }
    }
}
