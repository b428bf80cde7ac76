package io.domainbus.testkit;

import io.domainbus.BusScheduler;
import io.domainbus.BusScheduler.Workers;
import io.domainbus.Registration;
import io.domainbus.support.Checks;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * A scheduler with no threads and virtual time. Any thread may add a task; tasks run on the thread that has the
 * {@link Turn}, which also owns {@code running} and each pool's {@code busy}.
 *
 * <p>Tasks start only as the outermost call ends, or while a caller lets time pass. A task that lets time pass stands for
 * a thread that waits: it keeps its place in its pool while other tasks run on top of it.
 */
final class ManualScheduler implements BusScheduler {
    private record Task(Pool pool, Runnable work) {}

    private final Agenda<Task> agenda = new Agenda<>();
    private final Turn turn = new Turn(Duration.ofSeconds(30));
    private final Deque<Pool> running = new ArrayDeque<>();
    private final Pool timers = new Pool("timers", Integer.MAX_VALUE, false);
    private final Clock clock;

    ManualScheduler(Instant start) {
        InstantSource time = () -> start.plus(agenda.elapsed());
        clock = time.withZone(ZoneOffset.UTC);
    }

    /** Makes a call to the bus and, unless it is inside another or inside a task, then runs all that is due. */
    <T extends @Nullable Object> T call(Supplier<T> call) {
        turn.take();
        try {
            return call.get();
        } finally {
            endTurn();
        }
    }

    void run(Runnable call) {
        turn.take();
        try {
            call.run();
        } finally {
            endTurn();
        }
    }

    /** Reads after running all that is due. It never waits: a thread that has the turn runs those tasks itself. */
    <T> T read(Supplier<T> read) {
        if (turn.tryTake()) {
            endTurn();
        }
        return read.get();
    }

    void advance(Duration time) {
        Duration checked = Checks.notNegative(time, "time");
        run(() -> runTasks(checked, () -> false));
    }

    @Override
    public boolean await(CompletableFuture<?> future, Duration limit) throws InterruptedException {
        Duration checked = limit.isNegative() ? Duration.ZERO : Checks.notNegative(limit, "limit");
        run(() -> runTasks(
                checked, () -> future.isDone() || Thread.currentThread().isInterrupted()));
        if (!future.isDone() && Thread.interrupted()) {
            throw new InterruptedException();
        }
        return future.isDone();
    }

    @Override
    public Clock clock() {
        return clock;
    }

    @Override
    public long nanoTime() {
        Duration elapsed = agenda.elapsed();
        return elapsed.getSeconds() * 1_000_000_000 + elapsed.getNano(); // wraps around, as System.nanoTime may
    }

    @Override
    public Registration schedule(Duration delay, Runnable task) {
        return agenda.add(delay.isNegative() ? Duration.ZERO : delay, new Task(timers, task));
    }

    @Override
    public Workers workers(String name, int threads) {
        return new Pool(name, Checks.atLeast(1, threads, "threads"), true);
    }

    @Override
    public Executor loop() {
        return new Pool("loop", 1, false);
    }

    @Override
    public boolean mayBlock() {
        return !turn.isMine() || running.isEmpty() || running.getFirst().mayBlock;
    }

    private void endTurn() {
        try {
            if (turn.isOutermost()) {
                runTasks(Duration.ZERO, () -> false);
            }
        } finally {
            turn.release();
        }
    }

    private void runTasks(Duration time, BooleanSupplier done) {
        Duration deadline = agenda.elapsed().plus(time);
        while (!done.getAsBoolean()) {
            Task task = agenda.take(deadline, each -> each.pool().hasRoom());
            if (task == null) {
                return;
            }
            task.pool().runAsIfOnItsOwnThread(task.work());
        }
    }

    private final class Pool implements Workers {
        private final String name;
        private final int threads;
        private final boolean mayBlock;
        private int busy;
        private volatile boolean closed;

        Pool(String name, int threads, boolean mayBlock) {
            this.name = name;
            this.threads = threads;
            this.mayBlock = mayBlock;
        }

        @Override
        public void execute(Runnable task) {
            if (closed) {
                throw new RejectedExecutionException("The pool '" + name + "' is closed");
            }
            agenda.add(Duration.ZERO, new Task(this, task));
        }

        @Override
        public void close() {
            closed = true;
            agenda.removeIf(task -> task.pool() == this);
            if (turn.isMine() && busy > 0) {
                Thread.currentThread().interrupt();
            }
        }

        boolean hasRoom() {
            return busy < threads;
        }

        /**
         * Keeps the caller's MDC and interrupt from the task, and the task's from the caller. An interrupt raised by a
         * timer or on a loop stays, since it is meant for the blocking call beneath: that is how a timeout arrives.
         */
        void runAsIfOnItsOwnThread(Runnable work) {
            Map<String, String> callersMdc = MDC.getCopyOfContextMap();
            boolean callerInterrupted = Thread.interrupted();
            MDC.clear();
            running.addFirst(this);
            busy++;
            try {
                work.run();
            } finally {
                busy--;
                running.removeFirst();
                MDC.setContextMap(callersMdc == null ? Map.of() : callersMdc);
                boolean raised = Thread.interrupted();
                if (callerInterrupted || (raised && !mayBlock && !running.isEmpty())) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }
}
