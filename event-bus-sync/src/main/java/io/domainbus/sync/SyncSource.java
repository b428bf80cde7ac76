package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import io.domainbus.support.Checks;
import org.jspecify.annotations.Nullable;

/**
 * A way in which a backend delivers entities. Only {@link Slots} make one. A source does not retry, and leaves the
 * choice of cursor to its strategy.
 */
public sealed class SyncSource<T> {
    private final @Nullable PagedFeed<T> pages;
    private final @Nullable LiveFeed<T> tail;

    SyncSource(@Nullable PagedFeed<T> pages, @Nullable LiveFeed<T> tail) {
        this.pages = pages;
        this.tail = tail;
    }

    final @Nullable PagedFeed<T> pages() {
        return pages;
    }

    final @Nullable LiveFeed<T> tail() {
        return tail;
    }

    /** Pages, up to the last one. */
    public static final class Paginated<T> extends SyncSource<T> {
        Paginated(PageFetcher<T> fetcher) {
            super(new PagedFeed<>(fetcher, null), null);
        }

        /**
         * Opens the stream where the pages ended. After a failure or a restart, pages fetch what is new, and the stream
         * then resumes where it stopped, so that nothing is lost which only the stream has.
         */
        public SyncSource<T> then(Live<T> live) {
            return new SyncSource<>(pages(), Checks.notNull(live, "live source").tail());
        }
    }

    /** A stream that catches up and goes on delivering changes. */
    public static final class Live<T> extends SyncSource<T> {
        Live(LiveFeed<T> tail) {
            super(null, tail);
        }

        /** Reopens the stream also when it ends without an error. One with an idle limit does that anyway. */
        public Live<T> reconnecting() {
            return new Live<>(requireNonNull(tail()).reconnecting());
        }
    }
}
