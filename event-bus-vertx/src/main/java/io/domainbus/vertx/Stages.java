package io.domainbus.vertx;

import io.domainbus.support.Failures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Small helpers for stages. */
final class Stages {
    /** Shared by every call that succeeds at once; a minimal stage, so that no caller can alter it. */
    static final CompletionStage<Void> DONE = CompletableFuture.completedStage(null);

    private Stages() {}

    /** Runs the action with the stage's own error, or with null on success. */
    static void whenDone(CompletionStage<?> stage, Consumer<@Nullable Throwable> action) {
        stage.whenComplete((result, error) -> action.accept(error == null ? null : Failures.unwrap(error)));
    }

    /** Fails the future with the error, or completes it if there is none. */
    static void end(CompletableFuture<Void> future, @Nullable Throwable error) {
        if (error == null) {
            future.complete(null);
        } else {
            future.completeExceptionally(error);
        }
    }

    /** Ends the future as the stage ends. */
    static void pipe(CompletionStage<?> stage, CompletableFuture<Void> future) {
        whenDone(stage, error -> end(future, error));
    }

    static CompletableFuture<Void> allOf(Stream<CompletableFuture<Void>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }
}
