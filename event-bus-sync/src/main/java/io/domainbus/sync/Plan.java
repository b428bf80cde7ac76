package io.domainbus.sync;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A strategy as the engine runs it.
 *
 * @param kind whose the stored state is
 * @param head the source that holds the newest cursor, or null if the plan has no cursors
 */
record Plan<T>(
        String kind,
        List<Role<T>> roles,
        @Nullable String head,
        @Nullable Repair<T> repair) {
    static final String SOURCE = "source";

    Plan(String kind, List<Role<T>> roles, @Nullable String head) {
        this(kind, roles, head, null);
    }

    static <T> Plan<T> single(String kind, Function<SyncState, Reader<T>> reader) {
        return new Plan<>(
                kind, List.of(new Role<>(SOURCE, Role.Kind.BACKLOG, state -> Role.Need.NOW, List.of(reader))), null);
    }

    /** Mirrors a backend that holds nothing, and so removes every row. */
    static <T> Plan<T> nothing() {
        return new Plan<>("nothing", List.of(), null);
    }

    Plan<T> with(Repair<T> added) {
        if (head == null) {
            throw new IllegalArgumentException("Cadence repair needs a cursor, and a custom strategy has none");
        }
        return new Plan<>(kind, roles, head, added);
    }

    /** Returns the strategy's roles, and that of the repair, which follows the stored state. */
    List<Role<T>> allRoles(Supplier<SyncState> stored) {
        return repair == null || head == null
                ? roles
                : Stream.concat(roles.stream(), Stream.of(repair.role(head, stored)))
                        .toList();
    }

    boolean canCatchUp() {
        return roles.isEmpty() || roles.stream().anyMatch(role -> role.kind() == Role.Kind.BACKLOG);
    }
}
