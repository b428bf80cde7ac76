package io.domainbus.testkit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.DomainEvent;
import io.domainbus.InlineHandlerException;
import io.domainbus.support.Failures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The events that the bus accepted. The thread that has the turn owns {@code openCalls}. */
final class Journal {
    private final ManualScheduler scheduler;
    private final Faults faults;
    /** For each running task, the events of the call that it is in: what inline handlers publish joins them. */
    private final Map<Integer, List<DomainEvent>> openCalls = new HashMap<>();

    @GuardedBy("this")
    private final List<DomainEvent> accepted = new ArrayList<>();

    Journal(ManualScheduler scheduler, Faults faults) {
        this.scheduler = scheduler;
        this.faults = faults;
    }

    CompletionStage<Void> record(
            List<? extends DomainEvent> events, boolean settles, Supplier<CompletionStage<Void>> call) {
        return scheduler.call(() -> {
            List<DomainEvent> outer = openCalls.get(scheduler.depth());
            if (outer != null) {
                CompletionStage<Void> stage = call.get();
                if (!stage.toCompletableFuture().isCompletedExceptionally()) {
                    outer.addAll(events);
                }
                return stage;
            }
            List<DomainEvent> batch = new ArrayList<>(events);
            openCalls.put(scheduler.depth(), batch);
            try {
                CompletionStage<Void> stage = call.get();
                CompletableFuture<Void> outcome = stage.toCompletableFuture();
                if (settles && !outcome.isDone()) {
                    end(batch, null);
                } else {
                    stage.whenComplete((result, error) -> end(batch, error));
                }
                return stage;
            } catch (InlineHandlerException e) {
                end(batch, e);
                throw e;
            } finally {
                openCalls.remove(scheduler.depth());
            }
        });
    }

    private synchronized void end(List<DomainEvent> batch, @Nullable Throwable error) {
        faults.toldPublisher(error);
        if (error == null || Failures.unwrap(error) instanceof InlineHandlerException) {
            accepted.addAll(batch);
        }
    }

    synchronized List<DomainEvent> events() {
        return List.copyOf(accepted);
    }

    synchronized void clear() {
        accepted.clear();
    }
}
