package io.domainbus.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.domainbus.core.support.Handler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The attempts that have begun and not ended. Guarded by the subscription's lock. */
final class Attempts {
    private final Guard guard;
    private final Lanes lanes;
    private final Retries retries;
    private final Setup setup;
    private final Run run;
    private final @Nullable Batches batches;
    private final List<Attempt> open = new ArrayList<>();

    /** The size of {@code open}, for publishers. A handler's own continuation always sees its attempt. */
    private final AtomicInteger count = new AtomicInteger();

    Attempts(Guard guard, Lanes lanes, Retries retries, Setup setup, Run run) {
        this.run = run;
        this.guard = guard;
        this.lanes = lanes;
        this.retries = retries;
        this.setup = setup;
        Handler.Batching batching = setup.handler().batching();
        batches = batching == null ? null : new Batches(setup, guard, lanes, batching);
    }

    List<Attempt> open() {
        return open;
    }

    /** Returns those of the lanes, and that of the run if others need to see it. */
    Stream<Attempt> all() {
        return Stream.concat(open.stream(), Stream.ofNullable(run.watched()));
    }

    /** From any thread. */
    boolean anyOpen() {
        return count.getOpaque() > 0 || run.watched() != null;
    }

    /** Begins the next attempt that can be made, for the calling thread to make. */
    @Nullable
    Attempt begin(long now) {
        Lane lane = lanes.startNext();
        if (lane == null) {
            return null;
        }
        Batch batch = batches == null ? null : batches.gather(lane);
        Attempt attempt = batch == null ? new Attempt(lane, lane.queue.element()) : new Attempt(batch, batch.events());
        attempt.thread = Thread.currentThread();
        attempt.startedAt = now;
        attempt.index = open.size();
        open.add(attempt);
        count.setOpaque(open.size());
        return attempt;
    }

    /** Ends an attempt, unless it has ended. One that was stopped has failed, whatever its handler did. */
    void end(Attempt attempt, @Nullable Throwable error) {
        if (attempt.index < 0 || guard.isClosed()) {
            return;
        }
        Attempt last = open.remove(open.size() - 1);
        if (last != attempt) {
            last.index = attempt.index;
            open.set(attempt.index, last);
        }
        attempt.index = -1;
        count.setOpaque(open.size());
        Throwable failure = outcome(attempt, error);
        if (attempt.batch != null) {
            requireNonNull(batches).ended(attempt.batch, failure);
        } else if (failure == null) {
            lanes.succeeded(attempt.lane());
        } else {
            retries.failed(attempt.lane(), failure);
        }
    }

    /** Returns what an attempt has failed with, if anything. */
    @Nullable
    Throwable outcome(Attempt attempt, @Nullable Throwable error) {
        return attempt.isStopped() ? timeout(error) : error;
    }

    /** Times an attempt out. One that is inside a blocking handler ends only when that returns. */
    void timeOut(Attempt attempt) {
        if (stop(attempt) && attempt.thread == null) {
            end(attempt, null);
        }
    }

    void close() {
        all().forEach(this::stop);
        open.clear();
        count.setOpaque(0);
    }

    private boolean stop(Attempt attempt) {
        if (!attempt.stop()) {
            return false;
        }
        if (attempt.thread != null && !setup.runsOnLoop()) {
            attempt.thread.interrupt();
        }
        guard.afterwards(attempt::cancelStage);
        return true;
    }

    private TimeoutException timeout(@Nullable Throwable cause) {
        Duration limit = setup.options().attemptTimeout().orElse(Duration.ZERO); // without one, a close has stopped it
        TimeoutException error = new TimeoutException("The attempt timed out after " + limit.toMillis() + " ms");
        error.initCause(cause);
        return error;
    }
}
