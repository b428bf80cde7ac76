package io.domainbus.core.dispatch;

import io.domainbus.core.support.Spin;
import io.domainbus.core.support.Stages;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A subscription's workers. A worker is one task that makes many attempts, and is started only when there is work that no
 * other worker is about to take. Guarded by the subscription's lock.
 *
 * <p>Invariant: if an attempt could start, a worker is looking for one; if all that is missing is an event, the buffer is
 * marked asleep.
 */
final class Crew {
    /** After this many attempts, a worker on an event loop or a supplied executor lets other tasks have the thread. */
    private static final int SHARED_TURN = 256;

    private static final int LINGERS = 4;

    final Attempts attempts;
    final Run run;
    final Watchdog watchdog;

    private final Guard guard;
    private final Lanes lanes;
    private final Buffer buffer;
    private final Retries retries;
    private final Invoker invoker;
    private final Threads threads;
    private final Runnable onWorkerEnd;
    private final boolean onLoop;
    private final int concurrency;
    private int workers;

    /** Workers that are not inside a handler, and so will look for work before they end. */
    private int looking;

    /** Whether nothing new may start, since the subscription is paused, reading its letters, or closed. */
    private boolean halted;

    Crew(
            Setup setup,
            Guard guard,
            Lanes lanes,
            Buffer buffer,
            Retries retries,
            Invoker invoker,
            Threads threads,
            Runnable offerRoom,
            Runnable onWorkerEnd) {
        this.guard = guard;
        this.lanes = lanes;
        this.buffer = buffer;
        this.retries = retries;
        this.invoker = invoker;
        this.threads = threads;
        this.onWorkerEnd = onWorkerEnd;
        onLoop = setup.runsOnLoop();
        concurrency = setup.options().concurrency();
        run = new Run(setup, lanes, buffer, invoker, threads, offerRoom);
        attempts = new Attempts(guard, lanes, retries, setup, run);
        watchdog = new Watchdog(setup, guard, lanes, attempts, run, () -> workers > 0);
    }

    /** Restores the invariant after a change. */
    void review(boolean isHalted) {
        halted = isHalted;
        run.review(!halted);
        if (looking > 0 || workers == (onLoop ? 1 : concurrency) || !mayStart()) {
            setAsleep(false);
            return;
        }
        if (!lanes.hasWork()) {
            setAsleep(true);
            if (!lanes.hasWork()) {
                return;
            }
        }
        setAsleep(false);
        workers++;
        looking++;
        watchdog.start();
        guard.afterwards(() -> threads.runHandler(new Worker()));
    }

    /** Interrupts what runs. */
    void close() {
        attempts.close();
        run.interrupt();
        watchdog.stop();
    }

    private void setAsleep(boolean asleep) {
        if (buffer.asleep != asleep) { // publishers read this line for every event
            buffer.asleep = asleep;
        }
    }

    private boolean mayStart() {
        return attempts.open().size() < concurrency && !halted;
    }

    /** Alternates between one locked step, which ends its last piece of work and takes the next, and that work. */
    private final class Worker implements Runnable {
        private final Runnable step = this::step;
        private long budget = threads.areShared() ? SHARED_TURN : Long.MAX_VALUE;

        // Its work: a run or an attempt, and how that went.
        private boolean inRun;
        private @Nullable Failure runFailure;
        private @Nullable Attempt attempt;
        private boolean awaitsStage;
        private @Nullable Throwable error;

        /** How often it may still pause and look again. Earned by finding more than one event for a wake-up. */
        private int lingers;

        private boolean hasWorked;
        private boolean ended;

        @Override
        public void run() {
            try {
                work();
            } catch (RuntimeException | Error fault) {
                disownThread();
                throw fault;
            }
        }

        /** The thread goes on to work for others, whom a timeout or a close must not interrupt. The heap may be full. */
        private void disownThread() {
            synchronized (guard) {
                if (attempt != null) {
                    attempt.thread = null;
                } else if (inRun) {
                    run.disownThread();
                }
            }
        }

        private void work() {
            for (guard.update(step); !ended; guard.update(step)) {
                if (inRun) {
                    if (!handleRun()) {
                        return; // it ends when the stage does
                    }
                } else if (attempt != null) {
                    call(attempt);
                } else if (!Spin.pause()) {
                    lingers = 0;
                }
                threads.tidy(Thread.currentThread());
            }
            onWorkerEnd.run();
        }

        /** Returns false if an attempt has not ended on return. */
        private boolean handleRun() {
            Throwable thrown = run.handleEvents(budget);
            threads.tidy(Thread.currentThread());
            Attempt last = run.watched();
            CompletableFuture<Void> over = last != null && thrown == null ? last.over : null;
            if (last == null || over == null) {
                judge(last != null ? attempts.outcome(last, thrown) : thrown);
                return true;
            }
            Stages.whenDone(over, outcome -> endLate(attempts.outcome(last, outcome)));
            return false;
        }

        /** Makes its last step on the thread that has ended the stage. If there is more to do, that starts another worker. */
        private void endLate(@Nullable Throwable failure) {
            if (failure == null) {
                run.succeededLate();
            }
            judge(failure);
            budget = 0;
            guard.update(step);
            onWorkerEnd.run();
        }

        private void judge(@Nullable Throwable failure) {
            if (failure != null && !guard.read(guard::isClosed)) {
                if (!onLoop) {
                    Thread.interrupted();
                }
                retries.hearOfFailure();
                runFailure = retries.judge(Delivery.eventOf(buffer.inbox.get(buffer.inbox.head())), 1, failure);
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
                guard.update(() -> attempts.end(current, outcome));
            }
        }

        private void step() {
            if (inRun || attempt != null) {
                finishWork();
            }
            if (budget > 0 && mayStart() && takeWork()) {
                looking--;
                lingers = hasWorked ? LINGERS : lingers;
            } else if (lingers > 0 && budget > 0 && looking == 1 && mayStart() && !onLoop) {
                lingers--; // being woken again costs far more than a pause
            } else {
                looking--;
                workers--;
                ended = true;
            }
        }

        private boolean takeWork() {
            inRun = run.begin();
            attempt = inRun ? null : attempts.begin(watchdog.startTime());
            return inRun || attempt != null;
        }

        private void finishWork() {
            if (attempt != null) {
                finishAttempt(attempt);
            } else {
                finishRun();
            }
            if (!onLoop) {
                Thread.interrupted(); // none can come after this, so none leaks into the next event
            }
            inRun = false;
            runFailure = null;
            attempt = null;
            awaitsStage = false;
            error = null;
            hasWorked = true;
            looking++;
        }

        private void finishAttempt(Attempt made) {
            made.thread = null;
            if (!awaitsStage || made.isStopped()) {
                attempts.end(made, error);
            }
            budget--;
        }

        private void finishRun() {
            long handled = run.end();
            lingers = handled > 1 ? LINGERS : lingers;
            budget -= handled;
            if (!guard.isClosed()) {
                buffer.inbox.clearUpTo(buffer.inbox.head());
                if (runFailure != null) {
                    lanes.takeOverFromRun(runFailure);
                }
            }
        }
    }
}
