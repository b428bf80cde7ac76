package io.domainbus.core.support;

import io.domainbus.support.Failures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Small helpers for stages. */
public final class Stages {
    /** Shared by every call that succeeds at once; a minimal stage, so that no caller can alter it. */
    public static final CompletionStage<Void> DONE = CompletableFuture.completedStage(null);

    private Stages() {}

    /** Runs the action with the stage's own error, or with null on success. */
    public static void whenDone(CompletionStage<?> stage, Consumer<@Nullable Throwable> action) {
        // Not whenComplete, which wraps the error and so calls its toString().
        stage.handle((result, error) -> {
            try {
                action.accept(error == null ? null : Failures.unwrap(error));
            } catch (OutOfMemoryError full) {
                HeapSpikes.note(full);
            }
            return null;
        });
    }

    /** Fails the future with the error, or completes it if there is none. */
    public static void end(CompletableFuture<Void> future, @Nullable Throwable error) {
        if (error == null) {
            future.complete(null);
        } else {
            future.completeExceptionally(error);
        }
    }

    /** Ends the future as the stage ends. */
    public static <T> void pipe(CompletionStage<T> stage, CompletableFuture<T> future) {
        stage.handle((result, error) ->
                error == null ? future.complete(result) : future.completeExceptionally(Failures.unwrap(error)));
    }

    /** Ends when all have ended, with the first error if any failed. */
    public static CompletableFuture<Void> allOf(List<CompletableFuture<Void>> futures) {
        CompletableFuture<Void> all = new CompletableFuture<>();
        AtomicInteger open = new AtomicInteger(futures.size() + 1);
        AtomicReference<@Nullable Throwable> first = new AtomicReference<>();
        Consumer<@Nullable Throwable> count = error -> {
            first.compareAndSet(null, error);
            if (open.decrementAndGet() == 0) {
                end(all, first.get());
            }
        };
        futures.forEach(future -> whenDone(future, count));
        count.accept(null);
        return all;
    }
}
