package io.domainbus.sync;

import io.domainbus.support.Checks;
import io.domainbus.sync.source.BlockingStream;
import io.domainbus.sync.source.Reader;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A backend's stream of changes after a cursor. */
record LiveFeed<T>(
        Function<ReadContext, LiveOpener<T>> opener,
        @Nullable Duration idleLimit,
        boolean reconnects) {
    static <T> LiveFeed<T> of(LiveOpener<T> opener) {
        Checks.notNull(opener, "opener");
        return new LiveFeed<>(context -> opener, null, false);
    }

    @SuppressWarnings("NullAway") // it does not see that the type argument makes the cursor nullable
    static <T> LiveFeed<T> ofLoop(LiveLoop<@Nullable Cursor, T> loop) {
        Checks.notNull(loop, "loop");
        return new LiveFeed<>(
                context -> cursor ->
                        context.backend().<List<Entity<T>>>stream(stream -> loop.run(cursor, new Sink<>(stream))),
                null,
                false);
    }

    LiveFeed<T> idleAfter(Duration limit) {
        return new LiveFeed<>(opener, Checks.positive(limit, "idleLimit"), true);
    }

    LiveFeed<T> reconnecting() {
        return new LiveFeed<>(opener, idleLimit, true);
    }

    /** Returns what follows the stream from the stored cursor of that name, and moves that cursor. */
    Role.Opener<T> from(String name) {
        return context -> {
            Cursor start = context.state().cursor(name);
            Walk walk =
                    new Walk(Direction.FORWARD, start, Walk.Recorder.at(name).thenDone(name));
            return new Reader.Push<Step<T>, List<Entity<T>>>(
                    () -> opener.apply(context).open(start), walk::live, idleLimit, reconnects);
        };
    }

    private record Sink<T>(BlockingStream<List<Entity<T>>> stream) implements LiveLoop.Sink<T> {
        @Override
        public void accept(List<Entity<T>> batch) throws InterruptedException {
            stream.emit(batch);
        }

        @Override
        public <R extends AutoCloseable> R closeAtEnd(R resource) {
            stream.closeAtEnd(Checks.notNull(resource, "resource"));
            return resource;
        }
    }
}
