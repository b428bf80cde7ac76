package io.domainbus.core.support;

import static java.util.Objects.requireNonNull;

import io.domainbus.BusScheduler.Workers;
import java.time.Duration;
import java.util.Deque;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * The threads of one bus, of which each subscription has a {@link #share}. There are as many as have had to run at once, so a
 * thousand quick handlers need a few, and one that hangs keeps only its own. A thread bears the name of the share that it last
 * ran a task of, and ends with that share.
 *
 * <p>Invariant: while a task is ready, some thread is on its way to it. A thread that takes a task and leaves another behind
 * rouses the next before it runs its own, and a new thread that does not arrive is asked for again. The monitor guards every
 * field, also of the shares and the runners.
 */
@SuppressWarnings("JdkObsolete") // a full heap leaves a linked list whole, and an ArrayDeque not
final class ThreadPool {
    private static final Logger log = LoggerFactory.getLogger(ThreadPool.class);

    private static final int LONGEST_PATIENCE_SECONDS = 30;

    private record Task(Share share, Runnable work) {}

    private final Executor newThread;
    private final BiConsumer<Duration, Runnable> timer;
    private final Deque<Task> ready = new LinkedList<>();
    private final Deque<Runner> idle = new LinkedList<>();
    private final List<Runner> all = new LinkedList<>();
    private boolean waking;

    /** The runner that was last asked for, until it arrives or its time is up. */
    private @Nullable Runner expected;

    /** Whether it is on its way, and has not been refused. */
    private boolean starting;

    /** How many in a row have not arrived. Each is given a second more than the last. */
    private int missed;

    private boolean closed;

    /** The executor runs each task that it is given on a new thread, which ends with it. It may throw, or lose the task. */
    ThreadPool(Executor newThread, BiConsumer<Duration, Runnable> timer) {
        this.newThread = newThread;
        this.timer = timer;
    }

    /** Returns workers that run so many tasks at once, and the others in order. */
    Workers share(String name, int size) {
        return new Share(name, size);
    }

    synchronized void close() {
        closed = true;
        ready.clear();
        all.forEach(Runner::dismiss);
    }

    /** Keeps the invariant. Not under the monitor. */
    private void rouse() {
        Runner sleeper;
        Runner called;
        int patience;
        synchronized (this) {
            if (ready.isEmpty() || waking || (starting && idle.isEmpty())) {
                return;
            }
            sleeper = idle.poll();
            called = sleeper != null ? sleeper : new Runner();
            patience = Math.min(missed + 1, LONGEST_PATIENCE_SECONDS);
            if (sleeper != null) {
                waking = true;
                sleeper.call = Call.WAKE;
            } else {
                starting = true;
                expected = called;
            }
        }
        if (sleeper != null) {
            LockSupport.unpark(sleeper.thread);
        } else {
            start(called, patience);
        }
    }

    private void start(Runner runner, int patienceSeconds) {
        try {
            timer.accept(Duration.ofSeconds(patienceSeconds), () -> askAgainUnlessArrived(runner));
            newThread.execute(runner::serve);
        } catch (RuntimeException | Error noThread) {
            synchronized (this) {
                starting &= expected != runner;
            }
            throw noThread;
        }
    }

    /** One that was only late joins the pool all the same. */
    private void askAgainUnlessArrived(Runner runner) {
        synchronized (this) {
            if (!stopExpecting(runner)) {
                return;
            }
            missed++;
        }
        try {
            rouse();
        } catch (RuntimeException | Error noThread) {
            log.error("The bus could not start a thread, and will try again", noThread);
        }
    }

    private boolean stopExpecting(Runner runner) {
        if (expected != runner) {
            return false;
        }
        expected = null;
        starting = false;
        return true;
    }

    private final class Share implements Workers {
        private final String name;
        private final Deque<Task> waiting = new LinkedList<>();
        private int room;
        private boolean isClosed;

        Share(String name, int size) {
            this.name = name;
            room = size;
        }

        @Override
        public void execute(Runnable work) {
            Task task = new Task(this, work);
            synchronized (ThreadPool.this) {
                if (isClosed || closed) {
                    throw new RejectedExecutionException("The pool is closed");
                } else if (room == 0) {
                    waiting.add(task);
                    return;
                }
                ready.add(task);
                room--;
            }
            try {
                rouse();
            } catch (RuntimeException | Error noThread) {
                if (withdraw(task)) {
                    throw noThread;
                }
            }
        }

        /** A task that others of its share wait behind stays, for whichever thread is free next. */
        private boolean withdraw(Task task) {
            synchronized (ThreadPool.this) {
                boolean withdrawn = waiting.isEmpty() && ready.remove(task);
                room += withdrawn ? 1 : 0;
                return withdrawn;
            }
        }

        @Override
        public void close() {
            synchronized (ThreadPool.this) {
                isClosed = true;
                waiting.clear();
                ready.removeIf(task -> task.share == this);
                idle.removeIf(runner -> runner.share == this);
                all.stream().filter(runner -> runner.share == this).forEach(Runner::dismiss);
            }
        }
    }

    /** Why a runner is about to look for a task. */
    private enum Call {
        START,
        WAKE,
        FINISHED,
        /** A full heap has kept it from going idle. */
        AGAIN
    }

    private final class Runner {
        /** Null until it has arrived. */
        private @Nullable Thread thread;

        /** Null while it is idle. */
        private volatile @Nullable Call call = Call.START;

        private volatile boolean dismissed;
        private @Nullable Share share;
        private boolean gone;

        void serve() {
            thread = Thread.currentThread();
            while (!gone) {
                try {
                    step();
                } catch (Throwable evenForTheLog) {
                    // Others count on this thread.
                }
            }
        }

        private void step() {
            while (call == null && !dismissed) {
                LockSupport.park();
                boolean unused = Thread.interrupted();
            }
            Task task = take();
            try {
                rouse();
            } catch (RuntimeException | Error noThread) {
                // It is asked for again.
            }
            if (task != null) {
                run(task);
            }
        }

        private @Nullable Task take() {
            synchronized (ThreadPool.this) {
                Task task = answerCall();
                if (task == null && !dismissed) {
                    task = ready.poll();
                }
                if (task != null) {
                    share = task.share;
                    // Under the monitor, so that it clears no interrupt that is meant for this task.
                    boolean unused = Thread.interrupted();
                } else if (dismissed) {
                    all.remove(this);
                    gone = true;
                } else {
                    idle.push(this);
                }
                call = task != null ? Call.FINISHED : null;
                return task;
            }
        }

        /** Returns the next task of its share, if it has finished one and another waits. It may be repeated. */
        private @Nullable Task answerCall() {
            Task next = null;
            if (call == Call.START) {
                all.add(this);
                stopExpecting(this);
                missed = 0;
                dismissed = closed;
            } else if (call == Call.WAKE) {
                waking = false;
            } else if (call == Call.FINISHED && share != null && !dismissed) {
                next = share.waiting.poll();
                share.room += next == null ? 1 : 0;
            }
            call = Call.AGAIN;
            return next;
        }

        private void run(Task task) {
            try {
                if (!Thread.currentThread().getName().equals(task.share.name)) {
                    Thread.currentThread().setName(task.share.name);
                }
                task.work.run();
            } catch (Throwable failure) {
                log.error("A pool's task failed", failure);
            }
            MDC.clear();
        }

        private void dismiss() {
            dismissed = true;
            requireNonNull(thread).interrupt();
        }
    }
}
