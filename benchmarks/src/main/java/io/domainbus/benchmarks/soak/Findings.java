package io.domainbus.benchmarks.soak;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A run's counts and violations, from any thread. The first violation ends the run. */
final class Findings {
    private static final int MOST_KEPT = 20;

    /** How long something that is due may take before the bus counts as stuck. */
    final Duration patience;

    private final LongAdder[] counts =
            Stream.generate(LongAdder::new).limit(Count.values().length).toArray(LongAdder[]::new);
    private final List<String> violations = new CopyOnWriteArrayList<>();

    Findings(Duration patience) {
        this.patience = patience;
    }

    void count(Count what) {
        count(what, 1);
    }

    @SuppressWarnings("EnumOrdinal") // once for every delivery
    void count(Count what, int times) {
        counts[what.ordinal()].add(times);
    }

    @SuppressWarnings("EnumOrdinal")
    long total(Count what) {
        return counts[what.ordinal()].sum();
    }

    /** Counts only those that a handler completed. */
    long deliveries() {
        return total(Count.HANDLED_CALMLY) + total(Count.HANDLED_AMID_FAULTS) + total(Count.HANDLED_INLINE);
    }

    void violation(String what) {
        if (violations.size() < MOST_KEPT) {
            violations.add(what);
        }
    }

    List<String> violations() {
        return List.copyOf(violations);
    }

    boolean isClean() {
        return violations.isEmpty();
    }

    /** Waits for a complaint to go away, since news from other threads may be on its way. One that stays is a violation. */
    void expectNo(Supplier<Optional<String>> complaint) {
        long deadline = System.nanoTime() + patience.toNanos();
        Optional<String> found = complaint.get();
        while (found.isPresent() && isClean() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(1_000_000);
            found = complaint.get();
        }
        found.ifPresent(this::violation);
    }

    /** Waits for a stage, and returns its error. */
    Optional<Throwable> await(String what, CompletionStage<?> stage) throws InterruptedException {
        CompletableFuture<?> future = stage.toCompletableFuture();
        try {
            future.get(patience.toNanos(), TimeUnit.NANOSECONDS);
            return Optional.empty();
        } catch (ExecutionException failed) {
            return Optional.ofNullable(failed.getCause());
        } catch (CancellationException cancelled) {
            return Optional.of(cancelled);
        } catch (TimeoutException stuck) {
            violation("Stuck: " + what + " did not end in " + patience.toSeconds() + " s");
            return Optional.of(stuck);
        }
    }
}
