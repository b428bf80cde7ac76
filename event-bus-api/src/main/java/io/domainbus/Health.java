package io.domainbus;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a bus fares, as {@link EventBus#health()} found it.
 *
 * @param subscriptions this bus's subscriptions, then the durable ones that only other instances have, or none, then
 *     the names under which only dead letters are left
 * @param sources what brings events to the bus: the outbox, Kafka feeds and synced collections
 */
public record Health(List<OfSubscription> subscriptions, List<OfSource> sources) {

    /** No subscription and no source. */
    public static final Health NONE = new Health(List.of(), List.of());

    public Health {
        subscriptions = List.copyOf(subscriptions);
        sources = List.copyOf(sources);
    }

    /** Returns whether no subscription and no source has a problem. */
    public boolean isWell() {
        return parts().allMatch(Part::isWell);
    }

    /** Returns the subscriptions, then the sources. */
    public Stream<Part> parts() {
        return Stream.concat(subscriptions.stream(), sources.stream());
    }

    public Optional<OfSubscription> subscription(String name) {
        return subscriptions.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    /** A subscription or a source. */
    public sealed interface Part {
        String name();

        /** Returns what is wrong with it, at most one problem of each kind. */
        List<Problem> problems();

        default boolean isWell() {
            return problems().isEmpty();
        }
    }

    /**
     * The health of one subscription.
     *
     * @param lag the events that it has yet to finish, in its buffer and in durable sources. One that it has not read yet
     *     counts, whatever its type
     * @param letters how many dead letters wait now, parked ones included
     * @param holder the instance that runs a subscription of the outbox
     * @param position a count that grows as it gets through events, on whichever instance; its slope is the rate
     */
    public record OfSubscription(
            String name, List<Problem> problems, Lag lag, long letters, Optional<String> holder, long position)
            implements Part {

        public OfSubscription {
            problems = List.copyOf(problems);
        }
    }

    /**
     * The health of one source of events.
     *
     * @param backlog the events that some live subscription has yet to finish; only the outbox has any
     * @param lastHeard when its database, broker or backend last answered
     */
    public record OfSource(
            OfSource.Kind kind, String name, List<Problem> problems, Lag backlog, Optional<Instant> lastHeard)
            implements Part {

        public OfSource {
            problems = List.copyOf(problems);
        }

        /** The sorts of source. */
        public enum Kind {
            OUTBOX,
            KAFKA,
            COLLECTION,
            /** The dead-letter queue, which is listed only while it is out of touch. */
            LETTERS
        }
    }

    /** How many events wait, and how long the oldest of them has. */
    public record Lag(long events, Duration time) {
        public static final Lag NONE = new Lag(0, Duration.ZERO);
    }

    /**
     * Something that is wrong.
     *
     * @param since when it began, or else when this instance first noticed it
     * @param reason a sentence for a person; it may quote an event's or an error's text
     */
    public record Problem(Problem.Kind kind, Instant since, String reason) {

        /** The ways to be unwell. */
        public enum Kind {
            /** One call of the handler has been running for too long. */
            HUNG,
            /** Events have been waiting for too long. */
            BEHIND,
            /** It has dead letters. */
            HOLDING_LETTERS,
            /** Dead letters are stored under a name that no known subscription has, so nothing redrives them. */
            LETTERS_LEFT,
            /** No live instance subscribes this durable name, so its events pile up. */
            ABSENT,
            /** Some instance subscribes it, but none runs it. */
            WITHOUT_HOLDER,
            /** Events were removed from a durable source before it had read them. */
            MISSED_EVENTS,
            /** A database, broker or backend does not answer, or its stream has ended. */
            OUT_OF_TOUCH
        }
    }
}
