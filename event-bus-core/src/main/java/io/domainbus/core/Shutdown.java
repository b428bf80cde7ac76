package io.domainbus.core;

import io.domainbus.BusScheduler;
import io.domainbus.EventBus;
import io.domainbus.Registration;
import io.domainbus.ShutdownReport;
import io.domainbus.core.support.Environment;
import io.domainbus.core.support.EventLog;
import io.domainbus.core.support.Replies;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Closes a bus or a subscription: drains it until it is idle or a grace has passed, then ends it, once. */
final class Shutdown {
    private static final int EVENTS_LOGGED = 20;

    private final BusScheduler scheduler;
    private final Replies replies;
    private final EventLog log;
    private final BooleanSupplier inHandler;
    private final Supplier<CompletableFuture<Void>> drain;
    private final Supplier<CompletionStage<ShutdownReport>> end;
    private final Runnable releaseThreads;
    private final CompletableFuture<ShutdownReport> report = new CompletableFuture<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final AtomicReference<@Nullable Thread> endedBy = new AtomicReference<>();
    private final AtomicBoolean logged = new AtomicBoolean();

    /** {@code drain} may be called many times. {@code end} is called once, and the threads go after the replies. */
    Shutdown(
            Environment environment,
            EventLog log,
            BooleanSupplier inHandler,
            Supplier<CompletableFuture<Void>> drain,
            Supplier<CompletionStage<ShutdownReport>> end,
            Runnable releaseThreads) {
        this.log = log;
        this.inHandler = inHandler;
        this.drain = drain;
        this.end = end;
        this.releaseThreads = releaseThreads;
        scheduler = environment.scheduler();
        replies = environment.replies();
    }

    CompletionStage<ShutdownReport> closeAsync(Duration grace) {
        return replies.to(closeWithin(Checks.notNegative(grace, "grace")));
    }

    /** Closes with the default grace, without waiting, and logs what is left. */
    CompletionStage<Void> start() {
        return closeWithin(EventBus.DEFAULT_GRACE).thenAccept(this::logLeftovers);
    }

    void close() {
        if (!scheduler.mayBlock()
                || inHandler.getAsBoolean()
                || Thread.currentThread().equals(endedBy.get())) {
            start();
            return;
        }
        try {
            scheduler.await(drain.get(), EventBus.DEFAULT_GRACE);
            scheduler.await(
                    endNow().thenAccept(this::logLeftovers).thenCompose(logged -> released), EventBus.DEFAULT_GRACE);
        } catch (InterruptedException interrupted) {
            start(); // the caller cannot wait, but the backlog still gets its grace
            Thread.currentThread().interrupt();
        }
    }

    CompletableFuture<ShutdownReport> endNow() {
        end();
        return report;
    }

    private void end() {
        if (endedBy.compareAndSet(null, Thread.currentThread())) {
            Stages.pipe(end.get().thenAccept(report::complete).thenRun(releaseThreads), released);
        }
    }

    private CompletableFuture<ShutdownReport> closeWithin(Duration grace) {
        CompletableFuture<Void> idle = drain.get();
        if (idle.isDone() || grace.isZero()) {
            return endNow();
        }
        Registration deadline = scheduler.schedule(grace, this::end);
        // Not on the thread that became idle: it is a worker, and ending interrupts the workers.
        Stages.whenDone(idle, error -> scheduler.schedule(Duration.ZERO, this::end));
        Stages.whenDone(report, error -> deadline.close());
        return report;
    }

    private void logLeftovers(ShutdownReport left) {
        if (left.undelivered().isEmpty() || logged.getAndSet(true)) {
            return;
        }
        String first = left.undelivered().stream()
                .limit(EVENTS_LOGGED)
                .map(each ->
                        "\n\t" + EventNames.describe(each.event()) + " for '" + Text.line(each.subscription()) + "'")
                .collect(Collectors.joining());
        log.unthrottled()
                .error(
                        "{} closed with {} undelivered events; closeAsync returns them all:{}",
                        log,
                        left.undelivered().size(),
                        first);
    }
}
