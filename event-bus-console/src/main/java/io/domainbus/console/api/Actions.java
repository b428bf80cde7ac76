package io.domainbus.console.api;

import io.domainbus.DeadLetter;
import io.domainbus.DeadLetterQueue;
import io.domainbus.EventBus;
import io.domainbus.LetterFilter;
import io.domainbus.Subscription;
import io.domainbus.console.http.Call;
import io.domainbus.console.http.Json;
import io.domainbus.console.http.Refusal;
import io.domainbus.console.http.Reply;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.spi.DurableSubscriptions;
import io.domainbus.spi.EventNames;
import io.domainbus.spi.Operable;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does what an operator asks for, and logs who asked. */
record Actions(EventBus bus, Redrives redrives) {
    private static final Logger log = LoggerFactory.getLogger("io.domainbus.console.Actions");

    Reply redrive(Call call) {
        return redrive(call, Mailbox.named(bus, call), Mailbox.filter(call));
    }

    Reply redriveAggregateOfLetter(Call call) {
        Mailbox mailbox = Mailbox.named(bus, call);
        return redrive(
                call,
                mailbox,
                LetterFilter.aggregate(mailbox.letter(call).event().aggregateId()));
    }

    Reply progress(Call call) {
        return Reply.ok(redrives.find(call.required("id")).json());
    }

    Reply stop(Call call) {
        Redrive redrive = redrives.find(call.required("id"));
        announce(call, "stop the redrive of " + redrive);
        redrive.stop();
        return Reply.ok(redrive.json());
    }

    Reply discard(Call call) {
        Mailbox mailbox = Mailbox.named(bus, call);
        DeadLetter letter = mailbox.letter(call);
        UUID eventId = letter.event().eventId();
        announce(
                call,
                "discard %s from subscription '%s'"
                        .formatted(EventNames.describe(letter.event()), Text.line(mailbox.name())));
        Subscription here = mailbox.here();
        boolean gone = here != null ? discard(here, mailbox, eventId) : remove(mailbox, eventId);
        return Reply.of(gone ? 200 : 202, Json.of("discarded", gone));
    }

    Reply retire(Call call) {
        String name = call.required("subscription");
        announce(call, "retire subscription '" + Text.line(name) + "'");
        onOutbox(subscriptions -> subscriptions.retire(name));
        return Reply.ok(Json.of("retired", name));
    }

    Reply replay(Call call) {
        String name = call.required("subscription");
        Instant from = call.parsed(
                        "from",
                        "a time such as 2027-01-31T09:30:00Z",
                        text -> OffsetDateTime.parse(text).toInstant())
                .orElseThrow(() -> Call.missing("from"));
        announce(call, "replay subscription '%s' from %s".formatted(Text.line(name), from));
        onOutbox(subscriptions -> subscriptions.replay(name, from));
        return Reply.of(202, Json.of("replaying", name).and("from", from));
    }

    private Reply redrive(Call call, Mailbox mailbox, LetterFilter filter) {
        Redrive redrive = new Redrive(mailbox, filter);
        announce(call, "redrive " + redrive);
        return Reply.of(202, redrives.start(redrive).json());
    }

    /** The subscription answers only once it has redriven what was parked behind the letter, which may take long. */
    private static boolean discard(Subscription subscription, Mailbox mailbox, UUID eventId) {
        try {
            return subscription
                            .discard(eventId)
                            .thenApply(done -> true)
                            .toCompletableFuture()
                            .completeOnTimeout(false, 2, TimeUnit.SECONDS)
                            .join()
                    || mailbox.count(LetterFilter.event(eventId)) == 0;
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof NoSuchElementException ? mailbox.noSuchLetter(eventId) : failure;
        }
    }

    private static boolean remove(Mailbox mailbox, UUID eventId) {
        boolean removed = mailbox.letters() instanceof DurableDeadLetterQueue shared
                ? shared.removeUnclaimed(mailbox.name(), eventId)
                : mailbox.letters() instanceof DeadLetterQueue own && own.remove(mailbox.name(), eventId);
        if (!removed) {
            throw mailbox.count(LetterFilter.event(eventId)) == 0
                    ? mailbox.noSuchLetter(eventId)
                    : new Refusal(409, "Another instance is running this letter. Try again when it has ended.");
        }
        return true;
    }

    private void onOutbox(Consumer<DurableSubscriptions> action) {
        Optional<DurableSubscriptions> subscriptions =
                bus instanceof Operable operable ? operable.durableSubscriptions() : Optional.empty();
        try {
            action.accept(subscriptions.orElseThrow(() -> new Refusal(409, "No outbox is relayed to this bus")));
        } catch (NoSuchElementException unknown) {
            throw new Refusal(404, Failures.message(unknown));
        } catch (IllegalStateException inUse) {
            throw new Refusal(409, Failures.message(inUse));
        }
    }

    /** Before the action, so that none goes unlogged however it ends. */
    private static void announce(Call call, String action) {
        String who = call.caller()
                .name()
                .map(name -> "Operator '" + Text.line(name) + "'")
                .orElse("An operator");
        log.warn("{} asks to {}", who, action);
    }
}
