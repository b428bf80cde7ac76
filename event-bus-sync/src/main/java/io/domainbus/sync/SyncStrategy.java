package io.domainbus.sync;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.function.Function;

/**
 * The order in which a collection reads its backend. A strategy picks the cursors and owns the stored state; it is
 * immutable, and may serve many partitions. State that another kind of strategy stored is dropped, and the collection
 * reloads.
 */
public final class SyncStrategy<T> {
    private final Plan<T> plan;

    private SyncStrategy(Plan<T> plan) {
        this.plan = plan;
    }

    /** Reads from the oldest change to the newest. Each start resumes after the stored cursor. */
    public static <T> SyncStrategy<T> oldToNew(Function<Slots.Forward, ? extends SyncSource<T>> source) {
        return new SyncStrategy<>(DirectionalPlans.oldToNew(Slots.fill(Slots.FORWARD, source, "source")));
    }

    /** Applies the newest page, opens the tail after its newest entity, and pages back while the tail runs. */
    public static <T> SyncStrategy<T> newToOld(
            Function<Slots.Pages, SyncSource.Paginated<T>> backfill, Function<Slots.Tail, SyncSource.Live<T>> tail) {
        return new SyncStrategy<>(DirectionalPlans.newToOld(
                Slots.fill(Slots.PAGES, backfill, "backfill"), Slots.fill(Slots.TAIL, tail, "tail")));
    }

    /** As {@link #newToOld} with {@code older}, while {@code newer} pages up from the oldest row until the two meet. */
    public static <T> SyncStrategy<T> bidirectional(
            Function<Slots.Pages, SyncSource.Paginated<T>> older,
            Function<Slots.Pages, SyncSource.Paginated<T>> newer,
            Function<Slots.Tail, SyncSource.Live<T>> tail) {
        return new SyncStrategy<>(DirectionalPlans.bidirectional(
                Slots.fill(Slots.PAGES, older, "older"),
                Slots.fill(Slots.PAGES, newer, "newer"),
                Slots.fill(Slots.TAIL, tail, "tail")));
    }

    /**
     * Lists all entities at some revision, and then watches for the changes after it, as etcd and Kubernetes work. The watch
     * gives each batch as a {@link SyncPage} whose token is the revision that it has reached, and is reopened from there
     * whenever it ends. If either callback throws {@link CursorExpiredException}, the backend is listed again.
     */
    public static <T> SyncStrategy<T> listThenWatch(Lister<T> list, LiveLoop<String, T> watch) {
        return new SyncStrategy<>(ListThenWatch.plan(list, watch, LiveFeed::reconnecting));
    }

    /** As {@link #listThenWatch(Lister, LiveLoop)}, and reopens a watch that is silent for that long. */
    public static <T> SyncStrategy<T> listThenWatch(Lister<T> list, LiveLoop<String, T> watch, Duration idleLimit) {
        return new SyncStrategy<>(ListThenWatch.plan(list, watch, feed -> feed.idleAfter(idleLimit)));
    }

    /** As {@link #updatedSince(ChangeLister, Duration, Schedule)}, with an overlap of a minute and a poll every 30 s. */
    public static <T> SyncStrategy<T> updatedSince(ChangeLister<T> api) {
        return updatedSince(
                api,
                Duration.ofMinutes(1),
                Schedule.whenIdle(Duration.ofSeconds(30)).jitter(0.1));
    }

    /**
     * Polls for the entities that were updated since the poll before. The pages may be cut by offset, so a poll that has
     * more than one is read at least twice.
     *
     * @param overlap how far each poll reaches back before the start of the previous one; it must exceed the time from a
     *     write's timestamp until the write is visible
     */
    public static <T> SyncStrategy<T> updatedSince(ChangeLister<T> api, Duration overlap, Schedule schedule) {
        return new SyncStrategy<>(UpdatedSince.plan(api, overlap, schedule));
    }

    /**
     * Reads step by step, with a state of its own in place of a cursor.
     *
     * @param kind names the state's format; change it when the format changes, and the collection reloads
     */
    public static <T> SyncStrategy<T> custom(String kind, CustomSource<SyncStep<List<Entity<T>>>> source) {
        return new SyncStrategy<>(CustomPlans.listing(kind, source));
    }

    /** As {@link #custom}, for steps that a stream delivers. */
    public static <T> SyncStrategy<T> customStream(
            String kind, CustomSource<Flow.Publisher<SyncStep<List<Entity<T>>>>> source) {
        return new SyncStrategy<>(CustomPlans.streaming(kind, source, Function.identity()));
    }

    Plan<T> plan() {
        return plan;
    }
}
