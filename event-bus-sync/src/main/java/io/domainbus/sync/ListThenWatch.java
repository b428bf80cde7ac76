package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import io.domainbus.support.Checks;
import io.domainbus.sync.Role.Need;
import io.domainbus.sync.paging.LoopDetector;
import io.domainbus.sync.source.Reader;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lists a backend, and then watches it from the revision of the listing's first page. Later pages may show later
 * revisions: the watch repeats those changes in order, so the rows end right.
 */
final class ListThenWatch {
    private static final String LIST = "list";
    private static final String WATCH = "watch";

    private ListThenWatch() {}

    static <T> Plan<T> plan(Lister<T> lister, LiveLoop<String, T> watch, UnaryOperator<LiveFeed<T>> options) {
        Checks.notNull(lister, "list");
        Checks.notNull(watch, "watch");
        LiveFeed<T> tail = LiveFeed.ofLoop((cursor, sink) ->
                watch.run(requireNonNull(requireNonNull(cursor).token()), sink));
        Listing<T> listing = (position, context) -> new Pass<>(lister, position, context.state());
        Role<T> listed = new Role<>(
                LIST,
                Role.Kind.BACKLOG,
                state -> state.position(LIST).done() ? Need.DONE : Need.NOW,
                List.of(context -> listing.open(LIST, context)));
        Role<T> watching = new Role<>(
                WATCH,
                Role.Kind.TAIL,
                state -> state.position(LIST).done() ? Need.NOW : Need.NOT_YET,
                List.of(options.apply(tail).from(WATCH)));
        return new Plan<>("listThenWatch", List.of(listed, watching), null, List.of(listing));
    }

    private static final class Pass<T> implements Reader.Pull<Step<T>> {
        private final Lister<T> lister;
        private final String position;
        private final LoopDetector loops = new LoopDetector();
        private @Nullable String token;

        Pass(Lister<T> lister, String position, SyncState stored) {
            this.lister = lister;
            this.position = position;
            this.token = stored.position(position).token();
        }

        @Override
        public Step<T> next() throws Exception {
            SyncPage<T> page = SyncPage.from(lister.list(token));
            if (token == null && page.revision() == null) {
                throw new BadBatchException("The listing's first page names no revision: use SyncPage.at");
            }
            String next = page.next(token, loops);
            token = next;
            Step<T> step = Step.of(page, state -> anchored(state, page).withToken(position, next));
            return next == null
                    ? step.andThen(state -> state.withDone(position)).last()
                    : step;
        }

        /** A reconciliation finds the watch anchored, and leaves it alone. */
        private static SyncState anchored(SyncState state, SyncPage<?> page) {
            return state.cursor(WATCH) == null
                    ? state.withCursor(WATCH, Cursor.withToken(null, page.revision()))
                    : state;
        }
    }
}
