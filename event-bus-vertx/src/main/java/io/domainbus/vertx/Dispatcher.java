package io.domainbus.vertx;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Runs a subscription's attempts on its workers. A worker is one task that makes many attempts, and is started only when
 * there is work that no other worker is about to take. Guarded by the lanes' lock.
 *
 * <p>Invariant: if an attempt could start, a worker is looking for one; if all that is missing is an event, the buffer is
 * marked asleep. The mark is set before the inbox is read, and publishers read it after they append.
 */
final class Dispatcher {
    /** After this many attempts, a worker on an event loop or a supplied executor lets other tasks have the thread. */
    private static final int SHARED_TURN = 64;

    private static final int LINGERS = 4;

    final Express express;
    final Watchdog watchdog;
    final List<Attempt> running = new ArrayList<>();

    private final Lanes lanes;
    private final Invoker invoker;
    private final Threads threads;
    private final Buffer buffer;
    private final int concurrency;
    private final int maxWorkers;
    private int workers;
    /** Workers that are not inside a handler, and so will look for work before they end. */
    private int looking;

    Dispatcher(Lanes lanes, Invoker invoker, Threads threads) {
        this.lanes = lanes;
        this.invoker = invoker;
        this.threads = threads;
        buffer = lanes.subscriber.buffer;
        concurrency = lanes.subscriber.options.concurrency();
        maxWorkers = threads.isLoop() ? 1 : concurrency;
        express = new Express(lanes, invoker, threads.kind);
        watchdog = new Watchdog(lanes);
    }

    /** Restores the invariant after a change. */
    void review() {
        express.review();
        if (looking > 0 || workers == maxWorkers || !mayStart()) {
            setAsleep(false);
            return;
        }
        if (!lanes.hasReady() && !lanes.mayTakeItem()) {
            setAsleep(true);
            if (!lanes.mayTakeItem()) {
                return;
            }
        }
        setAsleep(false);
        workers++;
        looking++;
        watchdog.start();
        lanes.effects.add(() -> threads.runHandler(new Worker()));
    }

    boolean hasWorkers() {
        return workers > 0;
    }

    private void setAsleep(boolean asleep) {
        if (buffer.asleep != asleep) { // publishers read this line for every event
            buffer.asleep = asleep;
        }
    }

    private boolean mayStart() {
        return running.size() < concurrency
                && buffer.pausedFor == null
                && !lanes.backlogs.isLoading()
                && !lanes.isClosed();
    }

    /** Times an attempt out. One that is inside a blocking handler ends only when that returns. */
    void timeOut(Attempt attempt) {
        if (stop(attempt) && attempt.thread == null) {
            end(attempt, null);
        }
    }

    void interruptAll() {
        running.forEach(this::stop);
        express.interrupt();
        watchdog.stop();
    }

    private boolean stop(Attempt attempt) {
        if (!attempt.stop()) {
            return false;
        }
        if (attempt.thread != null && !threads.isLoop()) {
            attempt.thread.interrupt();
        }
        lanes.effects.add(attempt::cancelStage);
        return true;
    }

    private @Nullable Attempt begin() {
        Attempt attempt = lanes.startNext();
        if (attempt != null) {
            attempt.thread = Thread.currentThread();
            attempt.startedAt = watchdog.startTime();
            attempt.index = running.size();
            running.add(attempt);
        }
        return attempt;
    }

    private void end(Attempt attempt, @Nullable Throwable error) {
        if (attempt.index < 0 || lanes.isClosed()) {
            return;
        }
        Attempt last = running.remove(running.size() - 1);
        if (last != attempt) {
            last.index = attempt.index;
            running.set(attempt.index, last);
        }
        attempt.index = -1;
        Lane lane = attempt.lane();
        lane.busy = false;
        Throwable failure = attempt.isStopped() ? watchdog.timeoutError(error) : error;
        if (failure == null) {
            lanes.succeeded(lane, attempt.delivery);
        } else {
            lanes.retrying.failed(lane, attempt.delivery, failure);
        }
    }

    /** Alternates between one locked step, which ends its last piece of work and takes the next, and that work. */
    private final class Worker implements Runnable {
        private final Runnable step = this::step;
        private long budget = threads.areShared() ? SHARED_TURN : Long.MAX_VALUE;
        private @Nullable Attempt attempt;
        private boolean awaitsStage;
        private @Nullable Throwable error;
        private boolean onExpress;
        /** How often it may still pause and look again. Earned by finding more than one event for a wake-up. */
        private int lingers;

        private boolean hasWorked;
        private boolean ended;

        @Override
        public void run() {
            for (lanes.update(step); !ended; lanes.update(step)) {
                if (onExpress) {
                    error = express.run(budget);
                } else if (attempt != null) {
                    call(attempt);
                } else if (!Spin.pause()) {
                    lingers = 0;
                }
            }
            if (buffer.inbox.isOversized()) {
                lanes.subscriber.engine.admission.shrink(buffer.inbox);
            }
        }

        private void call(Attempt current) {
            try {
                CompletionStage<?> stage = invoker.invoke(current);
                if (stage != null) {
                    Thread own = Thread.currentThread();
                    awaitsStage = true;
                    Stages.whenDone(stage, outcome -> stageEnded(own, current, outcome));
                }
            } catch (Throwable thrown) {
                awaitsStage = false;
                error = thrown;
            }
        }

        /** A stage that had ended already is left to the worker's next step, which spares the lock a round. */
        private void stageEnded(Thread own, Attempt current, @Nullable Throwable outcome) {
            if (Thread.currentThread() == own && attempt == current) {
                awaitsStage = false;
                error = outcome;
            } else {
                lanes.update(() -> end(current, outcome));
            }
        }

        private void step() {
            if (onExpress || attempt != null) {
                finishWork();
            }
            if (budget > 0 && mayStart() && takeWork()) {
                looking--;
                lingers = hasWorked ? LINGERS : lingers;
            } else if (lingers > 0 && budget > 0 && looking == 1 && mayStart() && !threads.isLoop()) {
                lingers--; // being woken again costs far more than a pause
            } else {
                looking--;
                workers--;
                ended = true;
            }
        }

        private boolean takeWork() {
            onExpress = express.begin();
            attempt = onExpress ? null : begin();
            return onExpress || attempt != null;
        }

        private void finishWork() {
            if (attempt != null) {
                attempt.thread = null;
                if (!awaitsStage || attempt.isStopped()) {
                    end(attempt, error);
                }
                budget--;
            } else {
                long handled = express.end(error);
                lingers = handled > 1 ? LINGERS : lingers;
                budget -= handled;
            }
            if (!threads.isLoop()) {
                Thread.interrupted(); // none can come after this, so none leaks into the next event
            }
            attempt = null;
            error = null;
            onExpress = false;
            awaitsStage = false;
            hasWorked = true;
            looking++;
        }
    }
}
