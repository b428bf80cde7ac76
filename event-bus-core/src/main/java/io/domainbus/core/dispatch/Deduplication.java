package io.domainbus.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.domainbus.DomainEvent;
import io.domainbus.ProcessedEventStore;
import io.domainbus.core.support.Mdc;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.EventNames;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Skips an event that the subscription has handled, and records one that it handles. */
record Deduplication(ProcessedEventStore store, Setup setup, Threads threads, Invoker.Step next)
        implements Invoker.Step {

    @Override
    public @Nullable CompletionStage<?> call(Attempt attempt) throws Exception {
        Supplier<Boolean> isDuplicate = () -> {
            Set<UUID> seen = new HashSet<>();
            return !attempt.keepOnly(event -> seen.add(event.eventId()) && !isMarked(event.eventId()));
        };
        if (setup.runsOnLoop() && store.mayBlock()) {
            return CompletableFuture.supplyAsync(isDuplicate, threads::runStore)
                    .thenComposeAsync(duplicate -> duplicate ? Stages.DONE : callOnLoop(attempt), threads::runHandler);
        }
        return isDuplicate.get() ? null : callAndRecord(attempt);
    }

    private boolean isMarked(UUID eventId) {
        List<String> formerNames = setup.options().formerNames();
        return store.contains(setup.name(), eventId)
                || (!formerNames.isEmpty() && formerNames.stream().anyMatch(name -> store.contains(name, eventId)));
    }

    private CompletionStage<Void> callOnLoop(Attempt attempt) {
        try {
            new Mdc().set(attempt.context.mdc());
            return requireNonNull(callAndRecord(attempt));
        } catch (Exception error) {
            return CompletableFuture.failedStage(error);
        }
    }

    private @Nullable CompletionStage<Void> callAndRecord(Attempt attempt) throws Exception {
        CompletionStage<?> stage = next.call(attempt);
        if (stage == null && !setup.runsOnLoop()) {
            attempt.events().forEach(this::record);
            return null;
        }
        return Objects.requireNonNullElse(stage, Stages.DONE)
                .thenRunAsync(
                        () -> attempt.events().forEach(this::record),
                        store.mayBlock() ? threads::runStore : Runnable::run);
    }

    private void record(DomainEvent event) {
        try {
            store.add(setup.name(), event.eventId());
        } catch (RuntimeException failure) {
            // Failing the attempt would make certain the repeat that the record is there to prevent.
            setup.log().error(() -> "handled " + EventNames.describe(event) + ", but could not record that", failure);
        }
    }
}
