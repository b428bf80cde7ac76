package io.domainbus.sync;

import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A strategy as the engine runs it.
 *
 * @param kind whose the stored state is
 * @param head the source that holds the newest cursor, or null if the plan has no cursors
 * @param listings what a reconciliation reads, in order; empty if the backend's rows cannot be listed
 */
record Plan<T>(
        String kind,
        List<Role<T>> roles,
        @Nullable String head,
        List<Listing<T>> listings,
        @Nullable Repair<T> repair,
        @Nullable Duration reconcileEvery) {
    static final String SOURCE = "source";

    Plan(String kind, List<Role<T>> roles, @Nullable String head, List<Listing<T>> listings) {
        this(kind, roles, head, listings, null, null);
    }

    static <T> Plan<T> single(String kind, Role.Opener<T> opener) {
        return new Plan<>(kind, List.of(Role.following(SOURCE, opener)), null, List.of());
    }

    /** Mirrors a backend that holds nothing, and so removes every row. */
    static <T> Plan<T> nothing() {
        return new Plan<>("nothing", List.of(), null, List.of());
    }

    /** Returns a plan whose reloads and reconciliations remove a row only if this further listing lacks it too. */
    Plan<T> confirmedBy(Listing<T> listing) {
        return new Plan<>(
                kind, plus(roles, listing.confirming()), head, plus(listings, listing), repair, reconcileEvery);
    }

    Plan<T> with(Repair<T> added) {
        if (head == null) {
            throw new IllegalArgumentException("repair needs a cursor, and this strategy has none");
        }
        return new Plan<>(kind, roles, head, listings, added, reconcileEvery);
    }

    Plan<T> reconciling(Duration period) {
        if (listings.isEmpty()) {
            throw new IllegalArgumentException(
                    "reconcileEvery needs pages to list the rows, and this strategy has only a stream");
        }
        return new Plan<>(kind, roles, head, listings, repair, Checks.positive(period, "period"));
    }

    /** Returns the strategy's roles, and after them those of its upkeep. */
    List<Role<T>> allRoles(ReadContext context) {
        List<Role<T>> all = repair == null || head == null ? roles : plus(roles, repair.role(head, context::state));
        return reconcileEvery == null ? all : plus(all, Reconciliation.role(listings, reconcileEvery));
    }

    boolean canCatchUp() {
        return roles.isEmpty() || roles.stream().anyMatch(role -> role.kind() == Role.Kind.BACKLOG);
    }

    private static <E> List<E> plus(List<E> list, E last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
