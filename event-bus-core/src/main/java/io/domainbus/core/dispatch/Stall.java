package io.domainbus.core.dispatch;

import io.domainbus.DomainEvent;
import io.domainbus.HandlerError;
import io.domainbus.StalledAggregate;
import io.domainbus.StalledAggregate.State;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A stuck aggregate as seen under the subscription's lock. Its error is users' code, and is put into words after unlocking. */
record Stall(
        DomainEvent event,
        State state,
        Instant since,
        int attempts,
        Supplier<Optional<HandlerError>> lastError,
        @Nullable Instant nextAttempt,
        long waiting) {

    Stall plusWaiting(long more) {
        return new Stall(event, state, since, attempts, lastError, nextAttempt, Math.max(0, waiting + more));
    }

    StalledAggregate report() {
        return new StalledAggregate(
                event, state, since, attempts, lastError.get(), Optional.ofNullable(nextAttempt), waiting);
    }

    String describe(Instant now) {
        String stuck = "stuck on " + EventNames.describe(event);
        String error = lastError
                .get()
                .map(last -> ": " + last.type() + ": " + Text.line(last.message()))
                .orElse("");
        return switch (state) {
            case RUNNING_LONG ->
                "%s, running for about %d ms"
                        .formatted(
                                stuck, Math.max(0, Duration.between(since, now).toMillis()));
            case BACKING_OFF -> "%s, backing off after %d attempts%s".formatted(stuck, attempts, error);
            case DEAD_LETTERED -> stuck + ", which is a dead letter" + error;
            case AWAITING_DEAD_LETTER_QUEUE -> stuck + ", which the dead-letter queue has not taken" + error;
        };
    }
}
