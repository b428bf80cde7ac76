package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import io.domainbus.sync.Role.Need;
import io.domainbus.sync.source.Reader;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The three strategies that move by cursors: when each source runs, and what its batches do to the stored state. */
final class DirectionalPlans {
    private static final String BACKFILL = "backfill";
    private static final String OLDER = "older";
    private static final String NEWER = "newer";
    private static final String TAIL = "tail";

    /** How far pages have run ahead of a stream that has been open before. */
    private static final String AHEAD = "ahead";

    private DirectionalPlans() {}

    static <T> Plan<T> oldToNew(SyncSource<T> source) {
        String name = Plan.SOURCE;
        PagedFeed<T> pages = source.pages();
        LiveFeed<T> tail = source.tail();
        if (pages == null) {
            return new Plan<>("oldToNew", List.of(tail(source, name, state -> Need.NOW)), name, List.of());
        }
        Listing<T> listing = pages.listing(Direction.FORWARD);
        Role<T> role = tail == null
                ? Role.following(name, context -> listing.open(name, context))
                : new Role<>(
                        name,
                        Role.Kind.BACKLOG,
                        state -> Need.NOW,
                        List.of(context -> pages.reader(beforeStream(context.state())), tail.from(name)));
        return new Plan<>("oldToNew", List.of(role), name, List.of(listing)).confirmedBy(listing);
    }

    static <T> Plan<T> newToOld(SyncSource.Paginated<T> backfill, SyncSource.Live<T> tail) {
        PagedFeed<T> pages = requireNonNull(backfill.pages());
        return backward(
                "newToOld",
                pages,
                List.of(
                        descending(pages, BACKFILL, UnaryOperator.identity()),
                        tail(tail, TAIL, state -> onceAnchored(state, BACKFILL)),
                        Recheck.role(pages.fetcher(), BACKFILL, TAIL)));
    }

    static <T> Plan<T> bidirectional(
            SyncSource.Paginated<T> older, SyncSource.Paginated<T> newer, SyncSource.Live<T> tail) {
        PagedFeed<T> pages = requireNonNull(older.pages());
        return backward(
                "bidirectional",
                pages,
                List.of(
                        descending(pages, OLDER, DirectionalPlans::endIfMet),
                        ascending(requireNonNull(newer.pages())),
                        tail(tail, TAIL, state -> onceAnchored(state, OLDER)),
                        Recheck.role(pages.fetcher(), OLDER, TAIL)));
    }

    private static <T> Plan<T> backward(String kind, PagedFeed<T> pages, List<Role<T>> roles) {
        Listing<T> listing = pages.listing(Direction.BACKWARD);
        return new Plan<>(kind, roles, TAIL, List.of(listing, Recheck.listing(pages.fetcher(), TAIL)))
                .confirmedBy(listing);
    }

    /**
     * Pages hand their cursor to the stream once, which marks it as done. From then on only the stream moves it, because
     * pages may pass over a change that only the stream has, such as a delete.
     */
    private static Walk beforeStream(SyncState stored) {
        String name = Plan.SOURCE;
        Cursor start = stored.cursor(name);
        if (!stored.position(name).done()) {
            return new Walk(
                    Direction.FORWARD, start, (state, page, reached, last) -> paged(state, name, reached, last));
        }
        Cursor ahead = stored.cursor(AHEAD);
        return new Walk(
                Direction.FORWARD,
                ahead == null ? start : ahead,
                (state, page, reached, last) -> last ? state.without(AHEAD) : paged(state, AHEAD, reached, false));
    }

    private static <T> Role<T> tail(SyncSource<T> live, String name, Function<SyncState, Need> need) {
        return new Role<>(
                name, Role.Kind.TAIL, need, List.of(requireNonNull(live.tail()).from(name)));
    }

    /** A source that pages back from the newest row. Its first page anchors the tail, in the same checkpoint. */
    private static <T> Role<T> descending(PagedFeed<T> pages, String name, UnaryOperator<SyncState> afterPage) {
        Walk.Recorder recorder = (state, page, reached, last) -> {
            Cursor anchor = state.cursor(TAIL) == null ? anchor(page) : null;
            return afterPage.apply(paged(anchor == null ? state : state.withCursor(TAIL, anchor), name, reached, last));
        };
        return new Role<>(
                name,
                Role.Kind.BACKLOG,
                state -> state.position(name).done() ? Need.DONE : Need.NOW,
                List.of(context -> pages.reader(
                        new Walk(Direction.BACKWARD, context.state().cursor(name), recorder))));
    }

    /** A source that pages up from the oldest row. Like the one that it is to meet, it can be overtaken by the tail. */
    private static <T> Role<T> ascending(PagedFeed<T> pages) {
        Walk.Recorder recorder = (state, page, reached, last) -> endIfMet(paged(state, NEWER, reached, last));
        return new Role<>(
                NEWER,
                Role.Kind.BACKLOG,
                state -> state.position(NEWER).done() ? Need.DONE : onceAnchored(state, OLDER),
                List.of(context -> {
                    Walk walk = new Walk(Direction.FORWARD, context.state().cursor(NEWER), recorder).withoutProbes();
                    return (Reader.Pull<Step<T>>)
                            () -> walk.page(pages.fetcher()).as(Precedence.BACKFILL);
                }));
    }

    private static @Nullable Cursor anchor(SyncPage<?> newest) {
        Cursor entity = newest.isEmpty() ? null : Direction.newest(newest);
        return newest.revision() == null ? entity : Cursor.withToken(entity, newest.revision());
    }

    /** Nothing is read before the newest page: the tail would miss what happened to it in between. */
    private static Need onceAnchored(SyncState state, String descending) {
        return state.cursor(TAIL) != null || state.position(descending).done() ? Need.NOW : Need.NOT_YET;
    }

    private static SyncState paged(SyncState state, String name, @Nullable Cursor reached, boolean last) {
        SyncState moved = reached == null ? state : state.withCursor(name, reached);
        return last ? moved.withDone(name) : moved;
    }

    /** On equal keys the two may still have tied rows between them. */
    private static SyncState endIfMet(SyncState state) {
        Cursor forward = state.cursor(NEWER);
        Cursor backward = state.cursor(OLDER);
        if (forward == null
                || backward == null
                || forward.updateKey().equals(UpdateKey.NONE)
                || backward.updateKey().equals(UpdateKey.NONE)) {
            return state;
        }
        forward.updateKey().requireKindOf(backward.updateKey(), forward.id());
        return forward.updateKey().compareTo(backward.updateKey()) > 0
                ? state.withDone(OLDER).withDone(NEWER)
                : state;
    }
}
