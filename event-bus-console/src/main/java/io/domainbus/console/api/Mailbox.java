package io.domainbus.console.api;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetters;
import io.domainbus.EventBus;
import io.domainbus.LetterFilter;
import io.domainbus.Subscription;
import io.domainbus.console.http.Call;
import io.domainbus.console.http.Refusal;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.spi.LetterOwner;
import io.domainbus.support.Text;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The dead letters under one name.
 *
 * @param here the subscription of that name, if this instance has it
 */
record Mailbox(String name, @Nullable Subscription here, DeadLetters letters) {

    static Mailbox of(EventBus bus, String name) {
        Subscription here = bus.subscription(name).orElse(null);
        return new Mailbox(name, here, here instanceof LetterOwner owner ? owner.deadLetters() : bus.deadLetters());
    }

    /** Returns the one that a call names, and refuses a name that nothing is known of. */
    static Mailbox named(EventBus bus, Call call) {
        Mailbox mailbox = of(bus, call.required("subscription"));
        if (mailbox.here == null
                && mailbox.list(LetterFilter.ALL, 0, 1).isEmpty()
                && bus.health().subscription(mailbox.name).isEmpty()) {
            throw noSuchSubscription(mailbox.name);
        }
        return mailbox;
    }

    static Refusal noSuchSubscription(String name) {
        return new Refusal(404, "There is no subscription '" + Text.line(name) + "'");
    }

    static LetterFilter filter(Call call) {
        call.checkAtMostOne("error", "aggregate", "search");
        return call.optional("error")
                .map(LetterFilter::errorKind)
                .or(() -> call.optional("aggregate").map(LetterFilter::aggregate))
                .orElse(LetterFilter.ALL);
    }

    List<DeadLetter> list(LetterFilter filter, long afterPosition, int limit) {
        return letters.list(name, filter, afterPosition, limit);
    }

    long count(LetterFilter filter) {
        return letters.count(name, filter);
    }

    /** Returns the letter that a call names. */
    DeadLetter letter(Call call) {
        UUID eventId = call.parsed("event", "a UUID", UUID::fromString).orElseThrow();
        return list(LetterFilter.event(eventId), 0, 1).stream().findFirst().orElseThrow(() -> noSuchLetter(eventId));
    }

    Refusal noSuchLetter(UUID eventId) {
        return new Refusal(
                404,
                "Subscription '%s' has no letter of event %s. It may have been handled or discarded."
                        .formatted(Text.line(name), eventId));
    }

    Optional<Instant> nextRedrive(String aggregateId) {
        if (letters instanceof DurableDeadLetterQueue queue) {
            return queue.nextRedrive(name, aggregateId);
        }
        return here instanceof LetterOwner owner
                ? owner.nextRedrive(aggregateId)
                        .toCompletableFuture()
                        .orTimeout(5, TimeUnit.SECONDS)
                        .join()
                : Optional.empty();
    }
}
