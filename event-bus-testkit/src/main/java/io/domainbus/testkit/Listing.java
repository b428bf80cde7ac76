package io.domainbus.testkit;

import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Text;
import java.util.List;
import java.util.function.Function;

/** Numbered lists for failure messages. Unlike the bus's logs they show payloads, which a failing test needs. */
final class Listing {
    private static final int LIMIT = 100;

    private Listing() {}

    static String of(List<?> items) {
        return of(items, String::valueOf);
    }

    static <T> String of(List<? extends T> items, Function<T, String> describe) {
        StringBuilder text = new StringBuilder(items.isEmpty() ? "\n  (none)" : "");
        for (int i = 0; i < Math.min(items.size(), LIMIT); i++) {
            text.append("\n  ").append(i + 1).append(". ").append(describe.apply(items.get(i)));
        }
        return items.size() > LIMIT ? text + "\n  and " + (items.size() - LIMIT) + " more" : text.toString();
    }

    /** Puts what identifies the event first, and leaves out the long metadata that a record would print. */
    static String event(DomainEvent event) {
        String content = event.toString()
                .replace("metadata=" + event.metadata() + ", ", "")
                .replace("metadata=" + event.metadata(), "");
        return "%s v%d: %s".formatted(Text.line(event.aggregateId()), event.aggregateVersion(), Text.line(content));
    }

    static String letter(DeadLetter letter) {
        String why = letter.error()
                .map(error -> error.type() + ": " + Text.line(error.message()))
                .orElse("parked");
        return "'%s', %s (%s)".formatted(letter.subscription(), event(letter.event()), why);
    }

    static String backlog(Subscription subscription) {
        StringBuilder text = new StringBuilder("'%s' has %d pending"
                .formatted(subscription.name(), subscription.stats().pending()));
        for (StalledAggregate stalled : subscription.stalled(5)) {
            text.append("\n     ").append(stalled.state()).append(' ').append(event(stalled.event()));
            stalled.lastError().ifPresent(error -> text.append(" (" + Text.line(error.message()) + ")"));
        }
        return text.toString();
    }

    static String types(List<? extends Class<?>> types) {
        return types.stream().map(EventNames::of).toList().toString();
    }
}
