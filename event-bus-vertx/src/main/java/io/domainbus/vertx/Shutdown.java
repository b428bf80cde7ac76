package io.domainbus.vertx;

import io.domainbus.EventBus;
import io.domainbus.EventNames;
import io.domainbus.Registration;
import io.domainbus.ShutdownReport;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes a bus or a subscription: drains it until it is idle or a grace has passed, then ends it, once. */
final class Shutdown {
    private static final Logger log = LoggerFactory.getLogger(VertxEventBus.class);
    private static final int EVENTS_LOGGED = 20;

    private final String subject;
    private final Engine engine;
    private final Supplier<CompletableFuture<Void>> drain;
    private final Supplier<CompletionStage<ShutdownReport>> end;
    private final CompletableFuture<ShutdownReport> report = new CompletableFuture<>();
    private final AtomicReference<@Nullable Thread> endedBy = new AtomicReference<>();
    private final AtomicBoolean logged = new AtomicBoolean();

    /** {@code drain} may be called many times, {@code end} is called once. */
    Shutdown(
            String subject,
            Engine engine,
            Supplier<CompletableFuture<Void>> drain,
            Supplier<CompletionStage<ShutdownReport>> end) {
        this.subject = subject;
        this.engine = engine;
        this.drain = drain;
        this.end = end;
    }

    CompletionStage<ShutdownReport> closeAsync(Duration grace) {
        Duration limit = Checks.notNegative(grace, "grace");
        CompletableFuture<Void> idle = drain.get();
        if (idle.isDone() || limit.isZero()) {
            return endNow();
        }
        Registration deadline = engine.scheduler.schedule(limit, this::endNow);
        // Not on the thread that became idle: it is a worker, and ending interrupts the workers.
        Stages.whenDone(idle, error -> engine.scheduler.schedule(Duration.ZERO, this::endNow));
        Stages.whenDone(report, error -> deadline.close());
        return report.copy();
    }

    /** Closes with the default grace, without waiting, and logs what is left. */
    CompletionStage<Void> start() {
        return closeAsync(EventBus.DEFAULT_GRACE).thenAccept(this::logLeftovers);
    }

    void close() {
        if (!engine.scheduler.mayBlock()
                || engine.caller().isInHandler()
                || Thread.currentThread().equals(endedBy.get())) {
            start();
            return;
        }
        try {
            engine.scheduler.await(drain.get(), EventBus.DEFAULT_GRACE);
            engine.scheduler.await(
                    endNow().thenAccept(this::logLeftovers).toCompletableFuture(), EventBus.DEFAULT_GRACE);
        } catch (InterruptedException interrupted) {
            start(); // the caller cannot wait, but the backlog still gets its grace
            Thread.currentThread().interrupt();
        }
    }

    CompletionStage<ShutdownReport> endNow() {
        if (endedBy.compareAndSet(null, Thread.currentThread())) {
            end.get().thenAccept(report::complete);
        }
        return report.copy();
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
        log.error(
                "{} closed with {} undelivered events; closeAsync returns them all:{}",
                subject,
                left.undelivered().size(),
                first);
    }
}
