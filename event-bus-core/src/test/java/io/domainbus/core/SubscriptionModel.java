package io.domainbus.core;

import static io.domainbus.contract.Events.label;
import static io.domainbus.contract.Events.labels;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.SubscriptionOptions;
import io.domainbus.SubscriptionStats;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What one subscription was seen to do, and whether the guarantees allow it. The monitor guards everything. */
final class SubscriptionModel {
    private final SubscriptionOptions options;
    private final Class<? extends DomainEvent> type;
    private final List<String> violations = new ArrayList<>();

    private final Set<DomainEvent> started = new HashSet<>();
    /** Events whose latest attempt has started and not failed. */
    private final Set<DomainEvent> succeeded = new HashSet<>();

    private final Set<DomainEvent> dropped = new HashSet<>();
    private final List<DomainEvent> stored = new ArrayList<>();
    private final Set<DomainEvent> removed = new HashSet<>();
    private final Map<String, Long> latestVersions = new HashMap<>();
    private final Set<String> running = new HashSet<>();

    SubscriptionModel(SubscriptionOptions options, Class<? extends DomainEvent> type) {
        this.options = options;
        this.type = type;
    }

    synchronized void starts(DomainEvent event) {
        expect(type.isInstance(event), "of another type", event);
        expect(succeeded.add(event), "repeated without a failure", event);
        boolean mayBeLate = !started.add(event) && options.continuesAfterDeadLetter();
        long latest = latestVersions.merge(event.aggregateId(), event.aggregateVersion(), Math::max);
        // A letter that timed out before its handler was called starts for the first time when it is redriven.
        mayBeLate |= options.continuesAfterDeadLetter() && stored.contains(event);
        expect(options.isInline() || mayBeLate || latest == event.aggregateVersion(), "overtaken", event);
        expect(options.isInline() || running.add(event.aggregateId()), "beside its aggregate's last", event);
        expect(running.size() <= options.concurrency(), "beyond the concurrency", event);
    }

    synchronized void returns(DomainEvent event) {
        running.remove(event.aggregateId());
    }

    synchronized void failed(DomainEvent event) {
        succeeded.remove(event);
    }

    synchronized void dropped(DomainEvent event) {
        expect(dropped.add(event), "dropped twice", event);
    }

    synchronized void stored(DomainEvent event) {
        stored.add(event);
    }

    synchronized void removed(DomainEvent event) {
        removed.add(event);
    }

    /** A caller has been told that it may forget the event. */
    synchronized void settled(DomainEvent event) {
        boolean known = succeeded.contains(event) || dropped.contains(event) || stored.contains(event);
        expect(known || !type.isInstance(event), "called settled too soon", event);
    }

    /** Returns every event that the subscription can account for. */
    synchronized Set<DomainEvent> accountedFor(Collection<DomainEvent> reported) {
        Set<DomainEvent> all = new HashSet<>(reported);
        Stream.of(options.isInline() ? started : succeeded, dropped, removed).forEach(all::addAll);
        return all;
    }

    /** Checks that it accounts for all that it owes, and for nothing that was refused. */
    synchronized void check(
            Set<DomainEvent> owed, Set<DomainEvent> accepted, List<DomainEvent> reported, Set<DomainEvent> discarded) {
        Set<DomainEvent> known = accountedFor(reported);
        assertThat(violations).as("%s", options.name()).isEmpty();
        assertNone("lost", owed, event -> type.isInstance(event) && !known.contains(event));
        assertNone("removed unhandled", removed, event -> !succeeded.contains(event) && !discarded.contains(event));
        assertNone("dropped after it started", dropped, event -> started.contains(event) || stored.contains(event));
        if (!options.isInline()) {
            assertNone("never accepted", known, event -> !accepted.contains(event));
        }
        if (!options.isInline() && !options.continuesAfterDeadLetter()) {
            assertNone(
                    "passed while undelivered",
                    reported,
                    event -> latestVersions.getOrDefault(event.aggregateId(), 0L) > event.aggregateVersion());
        }
    }

    /** Checks the counts of a subscription that drained before it closed. */
    synchronized void checkCounts(SubscriptionStats stats) {
        Set<DomainEvent> letters = Set.copyOf(stored);
        int failedRedrives = stored.size() - letters.size();
        long redrives =
                failedRedrives + letters.stream().filter(succeeded::contains).count();
        long deliveries = accountedFor(letters).size();
        assertThat(stats)
                .as("%s", options.name())
                .returns(deliveries + redrives, SubscriptionStats::accepted)
                .returns((long) succeeded.size(), SubscriptionStats::handled)
                .returns((long) dropped.size(), SubscriptionStats::dropped)
                .returns((long) stored.size(), SubscriptionStats::deadLettered)
                .returns(0L, SubscriptionStats::pending);
    }

    private void assertNone(String problem, Collection<DomainEvent> events, Predicate<DomainEvent> hasProblem) {
        assertThat(labels(events.stream().filter(hasProblem).toList()))
                .as("%s in %s", problem, options.name())
                .isEmpty();
    }

    private void expect(boolean holds, String problem, DomainEvent event) {
        if (!holds) {
            violations.add(label(event) + " " + problem);
        }
    }
}
