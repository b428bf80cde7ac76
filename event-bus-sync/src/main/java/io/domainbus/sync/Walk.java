package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import io.domainbus.sync.paging.HeadProbe;
import io.domainbus.sync.paging.LoopDetector;
import io.domainbus.sync.source.Pause;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A reader's cursor. It runs ahead of the stored one by the batches that wait to be written, and each step that it
 * makes carries the change that brings the stored state level. Used by one thread at a time.
 */
final class Walk {
    /** How a strategy records a batch in its state. */
    interface Recorder {
        Recorder NOTHING = (state, batch, reached, last) -> state;

        /** Moves the cursor of that name. */
        static Recorder at(String name) {
            return (state, batch, reached, last) -> reached == null ? state : state.withCursor(name, reached);
        }

        /** Also marks that position as done, which tells pages that a stream has taken it over. */
        default Recorder thenDone(String name) {
            return (state, batch, reached, last) ->
                    record(state, batch, reached, last).withDone(name);
        }

        /** The cursor is null if the batch has not moved it. */
        SyncState record(SyncState state, SyncPage<?> batch, @Nullable Cursor reached, boolean last);
    }

    /** A request that is to be repeated, and its latest answer. */
    private record Probe(@Nullable Cursor asked, HeadProbe.Answer<UpdateKey> answer) {}

    private final Direction direction;
    private final Recorder recorder;
    private final LoopDetector loops = new LoopDetector();
    private @Nullable HeadProbe<UpdateKey> head;
    private @Nullable Probe probe;
    private @Nullable Cursor cursor;

    Walk(Direction direction, @Nullable Cursor start, Recorder recorder) {
        this.direction = direction;
        this.cursor = start;
        this.recorder = recorder;
        this.head = direction == Direction.FORWARD ? new HeadProbe<>() : null;
    }

    /** For a walk that has an end of its own: it never repeats a request to find the head of a busy backend. */
    Walk withoutProbes() {
        head = null;
        return this;
    }

    /** Fetches the next page, which must move the cursor unless it is the last. The last is caught up, and ends the reader. */
    <T> Step<T> page(PageFetcher<T> fetcher) throws Exception {
        if (probe != null) {
            return repeat(probe, SyncPage.from(fetcher.fetch(probe.asked())));
        }
        Cursor asked = cursor;
        List<Entity<T>> answer = fetcher.fetch(asked);
        SyncPage<T> page = SyncPage.from(answer);
        Cursor reached = reach(page);
        if (page.isLast() || (page.isEmpty() && reached == null)) {
            return step(page, reached, true);
        }
        if (reached == null || loops.returns(asked, reached)) {
            throw new BadBatchException(
                    "The page requested with cursor %s ends at %s, so it does not move the cursor %s"
                            .formatted(
                                    asked,
                                    page.isEmpty() ? reached : direction.furthest(page),
                                    direction.name().toLowerCase(Locale.ROOT)));
        }
        if (head != null && !(answer instanceof SyncPage) && head.suspects(page.size())) {
            probe = new Probe(asked, summary(page));
        }
        return step(page, reached, false);
    }

    /** Takes a stream's batch. One that lies behind the cursor is applied too, and leaves the cursor where it is. */
    <T> Step<T> live(List<Entity<T>> delivered) {
        SyncPage<T> batch = SyncPage.from(delivered);
        Cursor reached = reach(batch);
        return reached == null ? Step.of(batch, UnaryOperator.identity()) : step(batch, reached, false);
    }

    /** Takes another answer to the probe's request. One that is the same as before is not written again. */
    private <T> Step<T> repeat(Probe repeated, SyncPage<T> page) {
        HeadProbe<UpdateKey> judge = requireNonNull(head);
        HeadProbe.Answer<UpdateKey> answer = summary(page);
        boolean grew = judge.grew(repeated.answer(), answer);
        probe = grew ? new Probe(repeated.asked(), answer) : null;
        SyncPage<T> news = answer.equals(repeated.answer()) ? SyncPage.of(List.of()) : page;
        return step(news, grew ? reach(page) : null, page.isLast() || judge.isAtHead());
    }

    /** Returns the cursor after the batch, or null if that is not beyond the present one. */
    private @Nullable Cursor reach(SyncPage<?> batch) {
        Cursor entity = batch.isEmpty() ? null : direction.furthest(batch);
        Cursor reached;
        if (batch.token() != null) {
            reached = Cursor.withToken(entity == null ? cursor : entity, batch.token());
        } else if (entity == null || isBehind(entity)) {
            return null;
        } else {
            reached = cursor == null || cursor.token() == null ? entity : Cursor.withToken(entity, cursor.token());
        }
        return reached.equals(cursor) ? null : reached;
    }

    private boolean isBehind(Cursor reached) {
        if (cursor == null || (cursor.token() != null && cursor.updateKey().equals(UpdateKey.NONE))) {
            return false;
        }
        reached.updateKey().requireKindOf(cursor.updateKey(), reached.id());
        return direction.compare(reached.updateKey(), cursor.updateKey()) < 0;
    }

    private <T> Step<T> step(SyncPage<T> batch, @Nullable Cursor reached, boolean last) {
        cursor = reached == null ? cursor : reached;
        if (last) {
            loops.reset();
            head = null;
            probe = null;
        }
        return new Step<>(
                batch,
                direction == Direction.FORWARD ? Precedence.FEED : Precedence.BACKFILL,
                (state, changes) -> recorder.record(state, batch, reached, last),
                last,
                last ? null : Pause.NONE);
    }

    private static HeadProbe.Answer<UpdateKey> summary(SyncPage<?> page) {
        Map<String, UpdateKey> keys = new HashMap<>();
        page.forEach(each -> keys.merge(each.id(), each.updateKey(), (a, b) -> a.compareTo(b) < 0 ? b : a));
        return new HeadProbe.Answer<>(page.size(), keys);
    }
}
