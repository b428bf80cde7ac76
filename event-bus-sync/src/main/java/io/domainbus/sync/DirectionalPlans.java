package io.domainbus.sync;

import io.domainbus.sync.Role.Need;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The three built-in strategies: when each source runs, and what its batches do to the stored state. */
final class DirectionalPlans {
    private static final String BACKFILL = "backfill";
    private static final String OLDER = "older";
    private static final String NEWER = "newer";
    private static final String TAIL = "tail";

    private DirectionalPlans() {}

    static <T> Plan<T> oldToNew(SyncSource<T> source) {
        return new Plan<>("oldToNew", List.of(following(source, Plan.SOURCE, state -> Need.NOW)), Plan.SOURCE);
    }

    static <T> Plan<T> newToOld(SyncSource.Paginated<T> backfill, SyncSource.Live<T> tail) {
        return new Plan<>(
                "newToOld",
                List.of(
                        descending(backfill, BACKFILL, UnaryOperator.identity()),
                        following(tail, TAIL, state -> onceAnchored(state, BACKFILL)),
                        Recheck.role(backfill.fetcher(), BACKFILL, TAIL)),
                TAIL);
    }

    static <T> Plan<T> bidirectional(
            SyncSource.Paginated<T> older, SyncSource.Paginated<T> newer, SyncSource.Live<T> tail) {
        Role<T> ascending = newer.as(
                NEWER,
                state -> state.position(NEWER).done() ? Need.DONE : onceAnchored(state, OLDER),
                walk(NEWER, Direction.FORWARD, (state, page, reached) -> endIfMet(paged(state, NEWER, reached))));
        return new Plan<>(
                "bidirectional",
                List.of(
                        descending(older, OLDER, DirectionalPlans::endIfMet),
                        ascending,
                        following(tail, TAIL, state -> onceAnchored(state, OLDER)),
                        Recheck.role(older.fetcher(), OLDER, TAIL)),
                TAIL);
    }

    /** A source that is never done, since the backend can always hold something newer. */
    private static <T> Role<T> following(SyncSource<T> source, String name, Function<SyncState, Need> need) {
        return source.as(
                name,
                need,
                walk(
                        name,
                        Direction.FORWARD,
                        (state, batch, reached) -> reached == null ? state : state.withCursor(name, reached)));
    }

    /** A source that pages back from the newest row. Its first page anchors the tail, in the same checkpoint. */
    private static <T> Role<T> descending(SyncSource<T> source, String name, UnaryOperator<SyncState> afterPage) {
        return source.as(
                name,
                state -> state.position(name).done() ? Need.DONE : Need.NOW,
                walk(name, Direction.BACKWARD, (state, page, reached) -> {
                    boolean first = reached != null && state.position(name).cursor() == null;
                    SyncState anchored = first ? state.withCursor(TAIL, Batches.newest(page)) : state;
                    return afterPage.apply(paged(anchored, name, reached));
                }));
    }

    /** Nothing is read before the newest page: the tail would miss what happened to it in between. */
    private static Need onceAnchored(SyncState state, String descending) {
        SyncState.Position position = state.position(descending);
        return position.cursor() != null || position.done() ? Need.NOW : Need.NOT_YET;
    }

    private static SyncState paged(SyncState state, String name, @Nullable Cursor reached) {
        return reached == null ? state.withDone(name) : state.withCursor(name, reached);
    }

    /** On equal keys the two may still have tied rows between them. */
    private static SyncState endIfMet(SyncState state) {
        Cursor forward = state.position(NEWER).cursor();
        Cursor backward = state.position(OLDER).cursor();
        if (forward == null || backward == null) {
            return state;
        }
        forward.updateKey().requireKindOf(backward.updateKey(), forward.id());
        return forward.updateKey().compareTo(backward.updateKey()) > 0
                ? state.withDone(OLDER).withDone(NEWER)
                : state;
    }

    private static Function<SyncState, Walk> walk(String name, Direction direction, Walk.Recorder recorder) {
        return state -> new Walk(direction, state.position(name).cursor(), recorder);
    }
}
