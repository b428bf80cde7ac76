package io.domainbus.sync;

import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A way in which a backend delivers entities. Only {@link Slots} make one. A source does not retry, and leaves the
 * choice of cursor to its strategy.
 */
public sealed class SyncSource<T> {
    /** Makes a reader that continues the walk. */
    interface Mode<T> extends Function<Walk, Reader<T>> {}

    private final List<Mode<T>> modes;
    private final Role.Kind kind;

    SyncSource(List<Mode<T>> modes, Role.Kind kind) {
        this.modes = modes;
        this.kind = kind;
    }

    /** Puts this source to work: each of its modes in turn walks on from the stored cursor of that name. */
    final Role<T> as(String name, Function<SyncState, Role.Need> need, Function<SyncState, Walk> walk) {
        return new Role<>(name, kind, need, modes.stream().map(walk::andThen).toList());
    }

    /** Pages, up to the first empty one. */
    public static final class Paginated<T> extends SyncSource<T> {
        private final PageFetcher<T> fetcher;

        Paginated(PageFetcher<T> fetcher) {
            super(List.of(pages(fetcher, null)), Role.Kind.BACKLOG);
            this.fetcher = fetcher;
        }

        /** Opens the stream where the pages ended. After a failure of either, the pages are read first again. */
        public SyncSource<T> then(Live<T> live) {
            SyncSource<T> tail = Checks.notNull(live, "live source");
            return new SyncSource<>(List.of(pages(fetcher, null), tail.modes.get(0)), Role.Kind.BACKLOG);
        }

        PageFetcher<T> fetcher() {
            return fetcher;
        }
    }

    /** A stream that catches up and goes on delivering changes. */
    public static final class Live<T> extends SyncSource<T> {
        Live(LiveOpener<T> opener, @Nullable Duration idleLimit) {
            super(List.of(stream(opener, idleLimit)), Role.Kind.TAIL);
        }
    }

    /** Returns the mode that fetches pages: on a schedule, or without one until the first empty page. */
    static <T> Mode<T> pages(PageFetcher<T> fetcher, @Nullable Schedule schedule) {
        Checks.notNull(fetcher, "fetcher");
        return walk -> (Reader.Pull<T>) () -> {
            Step<T> page = walk.page(fetcher);
            return schedule == null ? page : page.then(schedule.delay(page.caughtUp()));
        };
    }

    private static <T> Mode<T> stream(LiveOpener<T> opener, @Nullable Duration idleLimit) {
        Checks.notNull(opener, "opener");
        return walk -> new Reader.Push<T, List<Entity<T>>>(() -> opener.open(walk.cursor()), walk::live, idleLimit);
    }
}
