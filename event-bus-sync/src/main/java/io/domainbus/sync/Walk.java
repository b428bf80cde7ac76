package io.domainbus.sync;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A reader's cursor. It runs ahead of the stored one by the batches that wait to be written, and each step that it
 * makes carries the change that brings the stored state level. Used by one thread at a time.
 */
final class Walk {
    /** How a strategy records a batch in its state. */
    interface Recorder {
        Recorder NOTHING = (state, batch, reached) -> state;

        /** An empty batch is the end of the pages, and has reached no cursor. */
        SyncState record(SyncState state, List<? extends Entity<?>> batch, @Nullable Cursor reached);
    }

    private final Direction direction;
    private final Recorder recorder;
    private final LoopDetector loops = new LoopDetector();
    private @Nullable Cursor cursor;

    Walk(Direction direction, @Nullable Cursor start, Recorder recorder) {
        this.direction = direction;
        this.cursor = start;
        this.recorder = recorder;
    }

    @Nullable
    Cursor cursor() {
        return cursor;
    }

    /** Fetches the next page, which must move the cursor. An empty one is caught up, and the last. */
    <T> Step<T> page(PageFetcher<T> fetcher) throws Exception {
        List<Entity<T>> page = Batches.checked(fetcher.fetch(cursor));
        if (page.isEmpty()) {
            loops.reset();
            return new Step<>(page, direction, state -> recorder.record(state, page, null), true, null);
        }
        Cursor reached = direction.furthest(page);
        if (isBehind(reached) || loops.returns(cursor, reached)) {
            throw new BadBatchException(
                    "The page requested with cursor %s ends at %s, so it does not move the cursor %s"
                            .formatted(cursor, reached, direction.name().toLowerCase(Locale.ROOT)));
        }
        return advance(page, reached);
    }

    /** Takes a stream's batch. One that lies behind the cursor is applied too, and leaves the cursor where it is. */
    <T> Step<T> live(List<Entity<T>> delivered) {
        List<Entity<T>> batch = Batches.checked(delivered);
        Cursor reached = batch.isEmpty() ? null : direction.furthest(batch);
        return reached == null || isBehind(reached) ? Step.of(batch, Duration.ZERO) : advance(batch, reached);
    }

    private boolean isBehind(Cursor reached) {
        if (cursor == null) {
            return false;
        }
        reached.updateKey().requireKindOf(cursor.updateKey(), reached.id());
        return direction.compare(reached.updateKey(), cursor.updateKey()) < 0;
    }

    private <T> Step<T> advance(List<Entity<T>> batch, Cursor reached) {
        cursor = reached;
        return new Step<>(batch, direction, state -> recorder.record(state, batch, reached), false, Duration.ZERO);
    }
}
