package io.domainbus.sync;

import io.domainbus.sync.Role.Need;
import io.domainbus.sync.source.Pause;
import io.domainbus.sync.source.Reader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Completes a reload that paged backward. A row that changed meanwhile has moved up, past the backfill, and the tail
 * may not have delivered it yet; it must not be taken for gone. So this pages down from the newest row to the tail's
 * cursor, and again to where that round began, until a single page reaches that far. At the instant of that page, every
 * row of the backend had been read.
 */
final class Recheck<T> implements Reader.Pull<Step<T>> {

    private static final String NAME = "recheck";

    private final PageFetcher<T> fetchBefore;
    private Walk round = newRound();
    private @Nullable Cursor readUpTo;
    private @Nullable Cursor roundBegan;

    private Recheck(PageFetcher<T> fetchBefore, @Nullable Cursor readUpTo) {
        this.fetchBefore = fetchBefore;
        this.readUpTo = readUpTo;
    }

    static <T> Role<T> role(PageFetcher<T> fetchBefore, String backfill, String tail) {
        return new Role<>(
                NAME,
                Role.Kind.CHECK,
                state -> !state.reloading()
                        ? Need.DONE
                        : state.position(backfill).done() ? Need.NOW : Need.NOT_YET,
                List.of(context -> listing(fetchBefore, tail).open(NAME, context)));
    }

    /** It keeps no position: what it reads is recent, and so is little. */
    static <T> Listing<T> listing(PageFetcher<T> fetchBefore, String tail) {
        return (position, context) ->
                new Recheck<>(fetchBefore, context.state().position(tail).cursor());
    }

    @Override
    public Step<T> next() throws Exception {
        boolean firstPage = roundBegan == null;
        Step<T> page = round.page(fetchBefore);
        boolean reached = page.caughtUp() || page.entities().stream().anyMatch(this::wasRead);
        if (firstPage && reached) {
            return page.last();
        }
        if (firstPage) {
            roundBegan = page.entities().isEmpty() ? null : Direction.newest(page.entities());
        } else if (reached) {
            readUpTo = roundBegan;
            roundBegan = null;
            round = newRound();
        }
        return page.caughtUp(false).then(Pause.NONE);
    }

    private boolean wasRead(Entity<T> entity) {
        return readUpTo != null
                && entity.updateKey().isSameKind(readUpTo.updateKey())
                && (entity.cursor().equals(readUpTo) || entity.updateKey().compareTo(readUpTo.updateKey()) < 0);
    }

    private static Walk newRound() {
        return new Walk(Direction.BACKWARD, null, Walk.Recorder.NOTHING);
    }
}
