package io.domainbus.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.HandlerError;
import io.domainbus.LetterFilter;
import io.domainbus.UndecodableEvent;
import io.domainbus.console.http.Call;
import io.domainbus.console.http.Json;
import io.domainbus.console.http.Reply;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;

/** Finds letters, and tells what may be told of them. */
record Letters(EventBus bus, boolean showsPayloads) {
    private static final int LONGEST_PAYLOAD = 20_000;
    private static final Pattern EVENT_ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    Reply errors(Call call) {
        Mailbox mailbox = Mailbox.named(bus, call);
        return Reply.ok(Json.of(
                "errors",
                mailbox.letters().countsByErrorKind(mailbox.name(), limit(call)).entrySet().stream()
                        .map(count -> Json.of("kind", count.getKey()).and("letters", count.getValue()))));
    }

    Reply list(Call call) {
        List<LetterFilter> filters = List.of(Mailbox.filter(call));
        return Reply.ok(page(
                Mailbox.named(bus, call),
                call.optional("search").map(Letters::withId).orElse(filters),
                call));
    }

    Reply searchAll(Call call) {
        List<LetterFilter> filters = withId(call.required("search"));
        Set<String> names =
                new TreeSet<>(bus.deadLetters().countsBySubscription().keySet());
        bus.subscriptions().stream()
                .filter(each -> each.options().isOnEveryInstance()) // it may keep its letters to itself
                .forEach(each -> names.add(each.name()));
        int limit = limit(call);
        List<Json> found = new ArrayList<>();
        for (String name : names) {
            List<DeadLetter> letters = find(Mailbox.of(bus, name), filters, 0, limit + 1);
            if (!letters.isEmpty()) {
                found.add(page(letters, limit).and("name", name));
            }
        }
        return Reply.ok(Json.of("subscriptions", found));
    }

    Reply one(Call call) {
        Mailbox mailbox = Mailbox.named(bus, call);
        DeadLetter letter = mailbox.letter(call);
        String aggregateId = letter.event().aggregateId();
        LetterFilter ofAggregate = LetterFilter.aggregate(aggregateId);
        DeadLetter first = mailbox.list(ofAggregate, 0, 1).stream().findFirst().orElse(letter);
        Instant now = bus.scheduler().clock().instant();
        Json aggregate = page(mailbox, List.of(ofAggregate), call)
                .and("count", mailbox.count(ofAggregate))
                .and("first", whole(first))
                .and("nextAttempt", mailbox.nextRedrive(aggregateId).map(time -> Collections.max(List.of(time, now))));
        return Reply.ok(whole(letter).and("aggregate", aggregate));
    }

    private static List<LetterFilter> withId(String id) {
        List<LetterFilter> filters = new ArrayList<>(List.of(LetterFilter.aggregate(id), LetterFilter.correlation(id)));
        if (EVENT_ID.matcher(id).matches()) {
            filters.add(LetterFilter.event(UUID.fromString(id)));
        }
        return filters;
    }

    private static int limit(Call call) {
        return (int) call.number("limit", 50, 1, 200);
    }

    private static Json page(Mailbox mailbox, List<LetterFilter> filters, Call call) {
        int limit = limit(call);
        return page(find(mailbox, filters, call.number("after", 0, 0, Long.MAX_VALUE), limit + 1), limit);
    }

    /** A letter beyond the limit shows that there is a next page. */
    private static Json page(List<DeadLetter> letters, int limit) {
        return Json.of("letters", letters.stream().limit(limit).map(letter -> summary(letter, false)))
                .and("next", letters.size() > limit ? letters.get(limit - 1).position() : null);
    }

    /** Returns the oldest letters that any of the filters picks. */
    private static List<DeadLetter> find(Mailbox mailbox, List<LetterFilter> filters, long afterPosition, int limit) {
        TreeMap<Long, DeadLetter> found = new TreeMap<>();
        filters.forEach(filter ->
                mailbox.list(filter, afterPosition, limit).forEach(letter -> found.put(letter.position(), letter)));
        return found.values().stream().limit(limit).toList();
    }

    private static Json summary(DeadLetter letter, boolean withTrace) {
        EventMetadata metadata = letter.event().metadata();
        return Json.of("eventId", metadata.eventId())
                .and("eventName", EventNames.of(letter.event()))
                .and("aggregateId", metadata.aggregateId())
                .and("aggregateVersion", metadata.aggregateVersion())
                .and("correlationId", metadata.correlationId())
                .and("causationId", metadata.causationId())
                .and("occurredAt", metadata.occurredAt())
                .and("attemptedAt", letter.attemptedAt())
                .and("attempts", letter.attempts())
                .and("error", letter.error().map(error -> json(error, withTrace)));
    }

    private static Json json(HandlerError error, boolean withTrace) {
        Json json = Json.of("type", error.type()).and("message", error.message());
        return withTrace ? json.and("stackTrace", error.stackTrace()) : json;
    }

    private Json whole(DeadLetter letter) {
        Json json = summary(letter, true);
        return showsPayloads
                ? json.and("payload", Text.clip(payload(letter.event()), LONGEST_PAYLOAD))
                        .and("headers", new TreeMap<>(letter.headers()))
                        .and("triggeredBy", letter.event().metadata().triggeredBy())
                : json;
    }

    private static String payload(DomainEvent event) {
        try {
            return event instanceof UndecodableEvent undecodable
                    ? new String(undecodable.encoded().data(), UTF_8)
                    : Optional.ofNullable(event.toString()).orElse("");
        } catch (RuntimeException | StackOverflowError unprintable) {
            return "(toString() threw " + Failures.summary(unprintable) + ")";
        }
    }
}
