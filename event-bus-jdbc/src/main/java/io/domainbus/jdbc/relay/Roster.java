package io.domainbus.jdbc.relay;

import io.domainbus.jdbc.log.Instances;
import io.domainbus.jdbc.log.Instances.Declaration;
import io.domainbus.jdbc.log.Log;
import io.domainbus.jdbc.log.SubscriptionRow;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who runs what, as one instance last read it. Immutable.
 *
 * @param me that instance
 * @param head the head row, as it was before the rest was read
 * @param awaited the live instances, and those that may only be out of touch
 * @param rows by the key of their names
 * @param declarations the same
 */
record Roster(
        String me,
        Log.Head head,
        Set<String> live,
        Set<String> awaited,
        Map<String, SubscriptionRow> rows,
        Map<String, List<Declaration>> declarations) {
    /**
     * What has kept this instance from the database, be it an outage or a long transaction on SQLite, has kept the others too.
     * So their leases are judged from when it got back in touch.
     */
    static Roster read(Shared shared, String me, @Nullable Roster last, Duration inTouch) {
        Log.Head head = shared.log().head();
        boolean staysLive = inTouch.compareTo(shared.settings().lease().dividedBy(2)) < 0;
        boolean staysAwaited = inTouch.compareTo(Instances.AWAITED) < 0;
        Set<String> live = new HashSet<>();
        Set<String> awaited = new HashSet<>();
        shared.instances().remainingMillis().forEach((instance, remaining) -> {
            if (remaining > 0 || (staysLive && last != null && last.live.contains(instance))) {
                live.add(instance);
            }
            if (remaining > -Instances.AWAITED.toMillis()
                    || (staysAwaited && last != null && last.awaited.contains(instance))) {
                awaited.add(instance);
            }
        });
        return new Roster(
                me,
                head,
                live,
                awaited,
                shared.subscriptions().all().stream().collect(Collectors.toMap(SubscriptionRow::key, row -> row)),
                last != null && last.head.declared() == head.declared()
                        ? last.declarations
                        : shared.instances().declarations().stream().collect(Collectors.groupingBy(Declaration::key)));
    }

    boolean hasDeclaration(String key) {
        return declarations.getOrDefault(key, List.of()).stream()
                .anyMatch(each -> each.instance().equals(me));
    }

    /** Returns the other live instances' versions of a subscription. */
    Stream<Declaration> others(String key) {
        return declarations.getOrDefault(key, List.of()).stream().filter(this::isOthers);
    }

    /** As {@link #others}, with those that may only be out of touch. */
    Stream<Declaration> awaited(String key) {
        return declarations.getOrDefault(key, List.of()).stream()
                .filter(each -> !each.instance().equals(me) && awaited.contains(each.instance()));
    }

    /** Returns whether any version of a subscription has declared the event, be it on an instance that has crashed since. */
    boolean wasTaken(String key, String eventName) {
        return declarations.getOrDefault(key, List.of()).stream()
                .anyMatch(each -> each.takes().contains(eventName));
    }

    boolean isKnownElsewhere(String eventName) {
        return allOthers().anyMatch(each -> each.knows().contains(eventName));
    }

    /** Returns whether another live instance runs the subscription under a newer name. */
    boolean isSuperseded(String name) {
        return allOthers().anyMatch(each -> each.formerly().contains(name));
    }

    /** Returns whether this instance may take a subscription that it does not hold. */
    boolean isFree(SubscriptionRow row) {
        return !isHeldElsewhere(row)
                && others(row.key()).noneMatch(each -> each.instance().equals(row.heir()));
    }

    boolean isHeldElsewhere(SubscriptionRow row) {
        return row.holder() != null && !row.holder().equals(me) && live.contains(row.holder());
    }

    /** Returns the row that a name takes over: that of a former name or, after a rollback, that of its successor. */
    Optional<SubscriptionRow> predecessorOf(String name, List<String> formerNames) {
        return rows.values().stream()
                .filter(row -> formerNames.contains(row.name())
                        || (name.equals(row.formerName())
                                && !hasDeclaration(row.key())
                                && others(row.key()).findAny().isEmpty()))
                .findFirst();
    }

    /** Counts the subscriptions that each instance holds, or has been left. */
    Map<String, Integer> loads() {
        Map<String, Integer> loads = new HashMap<>();
        rows.values().stream()
                .flatMap(row -> Stream.ofNullable(row.holder() != null ? row.holder() : row.heir()))
                .forEach(instance -> loads.merge(instance, 1, Integer::sum));
        return loads;
    }

    private Stream<Declaration> allOthers() {
        return declarations.values().stream().flatMap(List::stream).filter(this::isOthers);
    }

    private boolean isOthers(Declaration declaration) {
        return !declaration.instance().equals(me) && live.contains(declaration.instance());
    }
}
