package io.domainbus.core.deadletter;

import io.domainbus.DeadLetterQueue;
import io.domainbus.Registration;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.dispatch.Setup;
import io.domainbus.core.dispatch.Suspects;
import io.domainbus.core.support.Stages;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Where a subscription's letters are worked on: the queue, the one thread that calls it, and that thread's timers. */
final class Desk {
    final DeadLetterQueue queue;
    final Setup setup;
    final String name;

    private final Dispatcher dispatcher;
    private final Set<Timer> timers = ConcurrentHashMap.newKeySet();
    private final long origin;
    private volatile boolean closed;

    Desk(Dispatcher dispatcher, DeadLetterQueue queue) {
        this.dispatcher = dispatcher;
        this.queue = queue;
        setup = dispatcher.setup();
        name = setup.name();
        origin = setup.scheduler().nanoTime();
    }

    /** Returns whether later events wait behind an aggregate's letters. */
    boolean parks() {
        return !setup.options().continuesAfterDeadLetter();
    }

    boolean retries() {
        return setup.retry().retries() > 0;
    }

    Instant now() {
        return setup.environment().now();
    }

    /** Returns the time since the subscription opened. */
    long nanos() {
        return setup.scheduler().nanoTime() - origin;
    }

    void run(Runnable task) {
        dispatcher.onStoreThread(task);
    }

    /** Asks for the aggregate's lane, which comes by {@link DeadLettering#attend} when it is free. */
    void call(String aggregateId) {
        dispatcher.call(aggregateId);
    }

    /** As {@link #call}, once the stage has ended. Until then the subscription is not idle, so a clean stop waits. */
    void callAfter(CompletionStage<?> stage, String aggregateId) {
        Registration busy = dispatcher.keepBusy();
        Stages.whenDone(stage, error -> {
            call(aggregateId);
            busy.close();
        });
    }

    long handled() {
        return dispatcher.stats().handled();
    }

    void suspect(Suspects all) {
        dispatcher.suspect(all);
    }

    Registration suspendDispatch() {
        return dispatcher.suspend();
    }

    /** Runs a task on the store thread after a delay. Closing the result on that thread makes sure that it does not. */
    Registration later(Duration delay, Runnable task) {
        Timer timer = new Timer();
        timers.add(timer);
        timer.scheduled = setup.scheduler()
                .schedule(
                        delay,
                        () -> run(() -> {
                            if (timers.remove(timer)) {
                                task.run();
                            }
                        }));
        if (closed) {
            timer.close();
        }
        return timer;
    }

    void report(Throwable queuesError) {
        setup.log().error("got an error from the dead-letter queue; no event is lost", queuesError);
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
        timers.forEach(Timer::close);
    }

    private final class Timer implements Registration {
        volatile Registration scheduled = () -> {};

        @Override
        public void close() {
            timers.remove(this);
            scheduled.close();
        }
    }
}
