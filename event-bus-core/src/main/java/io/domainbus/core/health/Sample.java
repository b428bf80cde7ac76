package io.domainbus.core.health;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusScheduler;
import io.domainbus.BusScheduler.Workers;
import io.domainbus.Health;
import io.domainbus.Health.OfSource;
import io.domainbus.Health.Problem;
import io.domainbus.spi.Probe;
import io.domainbus.support.Checks;
import io.domainbus.support.Failures;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * What a probe last found. It runs one look at a time, and callers who come meanwhile share the next. It has a worker of its
 * own, so that it waits for no other probe.
 */
final class Sample {
    /** A look that takes longer counts as no answer. */
    static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    private final Probe probe;
    private final Workers worker;
    private final Clock clock;
    private volatile Health found = Health.NONE;

    private volatile @Nullable Problem failure;
    private volatile @Nullable Instant lookingSince;

    @GuardedBy("this")
    private @Nullable CompletableFuture<Void> next;

    @GuardedBy("this")
    private boolean looking;

    @GuardedBy("this")
    private boolean retired;

    Sample(Probe probe, BusScheduler scheduler) {
        this.probe = probe;
        worker = scheduler.workers("health", 1);
        clock = scheduler.clock();
    }

    /** Completes when a look that starts after this call has ended, however it ends; or at once, if one hangs or none will start. */
    synchronized CompletableFuture<Void> refresh() {
        if (retired) {
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Void> done = next != null ? next : new CompletableFuture<>();
        next = done;
        try {
            if (!looking) {
                worker.execute(this::lookWhileAsked);
                looking = true;
            }
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            return CompletableFuture.completedFuture(null);
        }
        return silence() != null ? CompletableFuture.completedFuture(null) : done;
    }

    /** Starts no further look, and lets its worker go once the present one has ended. */
    void retire() {
        CompletableFuture<Void> asked;
        synchronized (this) {
            retired = true;
            asked = next;
            next = null;
            if (!looking) {
                worker.close();
            }
        }
        if (asked != null) {
            asked.complete(null);
        }
    }

    /** Retires it, and interrupts the present look. */
    void close() {
        retire();
        worker.close();
    }

    /** Returns whether the probe has yet to answer, or leaves it to another bus to speak for its store. */
    boolean keepsQuiet() {
        return found.equals(Health.NONE);
    }

    List<Health.OfSubscription> subscriptions() {
        return found.subscriptions();
    }

    List<OfSource> sources() {
        Problem failed = failure;
        Problem problem = failed != null ? failed : silence();
        List<OfSource> sources = found.sources();
        return problem == null
                ? sources
                : (sources.isEmpty() ? probe.unheard().sources() : sources)
                        .stream()
                                .map(last -> new OfSource(
                                        last.kind(), last.name(), List.of(problem), last.backlog(), last.lastHeard()))
                                .toList();
    }

    private void lookWhileAsked() {
        for (CompletableFuture<Void> done; (done = take()) != null; ) {
            try {
                look(done);
            } catch (Throwable heapIsFull) {
                // The next look says more.
            }
        }
    }

    private synchronized @Nullable CompletableFuture<Void> take() {
        CompletableFuture<Void> asked = next;
        next = null;
        looking = asked != null;
        if (retired) {
            worker.close();
        }
        return asked;
    }

    private void look(CompletableFuture<Void> done) {
        Instant start = clock.instant();
        lookingSince = start;
        try {
            found = Checks.notNull(probe.look(), "the probe's health");
            failure = null;
        } catch (Throwable error) {
            failure = new Problem(Problem.Kind.OUT_OF_TOUCH, start, "It fails: " + Failures.summary(error));
        } finally {
            lookingSince = null;
            done.complete(null);
        }
    }

    private @Nullable Problem silence() {
        Instant since = lookingSince;
        return since != null && !since.plus(LONGEST_WAIT).isAfter(clock.instant())
                ? new Problem(Problem.Kind.OUT_OF_TOUCH, since, "It does not answer")
                : null;
    }
}
