package io.domainbus.sync;

import io.domainbus.support.Checks;
import io.domainbus.sync.source.Pause;
import io.domainbus.sync.source.Reader;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a strategy's lambdas receive. Each slot offers exactly the modes that are valid there. */
public final class Slots {
    static final Forward FORWARD = new Forward();
    static final Pages PAGES = new Pages();
    static final Tail TAIL = new Tail();
    static final Item ITEM = new Item();

    private Slots() {}

    /** Calls a user's lambda. */
    static <S, R> R fill(S slot, Function<S, ? extends R> choice, String name) {
        return Checks.notNull(Checks.notNull(choice, name).apply(slot), "The result of the " + name + " lambda");
    }

    /** The slot of a backfill, or of the older or newer half of one. */
    public static final class Pages {
        private Pages() {}

        /** Fetches pages until one is empty or says that it is the last. A short page is not the end. */
        public <T> SyncSource.Paginated<T> paginated(PageFetcher<T> fetch) {
            return new SyncSource.Paginated<>(fetch);
        }
    }

    /** The slot of a tail. */
    public static final class Tail {
        private Tail() {}

        /** Follows a stream, however long it is silent. */
        public <T> SyncSource.Live<T> live(LiveOpener<T> open) {
            return new SyncSource.Live<>(LiveFeed.of(open));
        }

        /** Follows a stream, and reopens it if it ends or is silent for that long. An empty batch serves as a heartbeat. */
        public <T> SyncSource.Live<T> live(LiveOpener<T> open, Duration idleLimit) {
            return new SyncSource.Live<>(LiveFeed.of(open).idleAfter(idleLimit));
        }

        /** As {@link #live(LiveOpener)}, with a blocking loop. Its cursor is null for the very beginning. */
        public <T> SyncSource.Live<T> live(LiveLoop<@Nullable Cursor, T> loop) {
            return new SyncSource.Live<>(LiveFeed.ofLoop(loop));
        }

        /** As {@link #live(LiveOpener, Duration)}, with a blocking loop. */
        public <T> SyncSource.Live<T> live(LiveLoop<@Nullable Cursor, T> loop, Duration idleLimit) {
            return new SyncSource.Live<>(LiveFeed.ofLoop(loop).idleAfter(idleLimit));
        }
    }

    /** The slot of {@link SyncStrategy#oldToNew}. */
    public static final class Forward {
        private Forward() {}

        /** As {@link Pages#paginated}. */
        public <T> SyncSource.Paginated<T> paginated(PageFetcher<T> fetch) {
            return PAGES.paginated(fetch);
        }

        /** As {@link Tail#live(LiveOpener)}. */
        public <T> SyncSource.Live<T> live(LiveOpener<T> open) {
            return TAIL.live(open);
        }

        /** As {@link Tail#live(LiveOpener, Duration)}. */
        public <T> SyncSource.Live<T> live(LiveOpener<T> open, Duration idleLimit) {
            return TAIL.live(open, idleLimit);
        }

        /** As {@link Tail#live(LiveLoop)}. */
        public <T> SyncSource.Live<T> live(LiveLoop<@Nullable Cursor, T> loop) {
            return TAIL.live(loop);
        }

        /** As {@link Tail#live(LiveLoop, Duration)}. */
        public <T> SyncSource.Live<T> live(LiveLoop<@Nullable Cursor, T> loop, Duration idleLimit) {
            return TAIL.live(loop, idleLimit);
        }

        /** Fetches at once and then on the schedule, for ever. An empty page keeps the cursor. */
        public <T> SyncSource<T> poll(PageFetcher<T> fetch, Schedule schedule) {
            return new SyncSource<>(new PagedFeed<>(fetch, Checks.notNull(schedule, "schedule")), null);
        }
    }

    /** The slot of a single item. Its callbacks run on a pool thread and may block; a null value is a failure. */
    public static final class Item {
        private Item() {}

        /** Fetches the value once, and completes. */
        public <T> ItemSource<T> once(Callable<? extends T> fetch) {
            return fetching(fetch, null);
        }

        /** Fetches the value at once and then on the schedule. */
        public <T> ItemSource<T> poll(Callable<? extends T> fetch, Schedule schedule) {
            return fetching(fetch, Checks.notNull(schedule, "schedule").after(true));
        }

        /** Follows a stream that emits the current value and then each replacement. */
        public <T> ItemSource<T> subscribe(Callable<? extends Flow.Publisher<? extends T>> open) {
            return following(open, null);
        }

        /** As {@link #subscribe(Callable)}, and reopens the stream if it ends or is silent for that long. */
        public <T> ItemSource<T> subscribe(Callable<? extends Flow.Publisher<? extends T>> open, Duration idleLimit) {
            return following(open, Checks.positive(idleLimit, "idleLimit"));
        }

        private static <T> ItemSource<T> fetching(Callable<? extends T> fetch, @Nullable Pause pause) {
            Checks.notNull(fetch, "fetch");
            return new ItemSource<>(name -> (Reader.Pull<Step<T>>) () -> ItemSource.step(name, fetch.call(), pause));
        }

        private static <T> ItemSource<T> following(
                Callable<? extends Flow.Publisher<? extends T>> open, @Nullable Duration idleLimit) {
            Checks.notNull(open, "open");
            return new ItemSource<>(name -> new Reader.Push<Step<T>, T>(
                    open, value -> ItemSource.step(name, value, Pause.NONE), idleLimit, idleLimit != null));
        }
    }
}
