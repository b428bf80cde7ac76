package io.domainbus.vertx;

import io.domainbus.support.CleanThreads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Calls Vert.x from outside any context. Vert.x ties what it makes to the verticle that calls it, and a thread that it
 * starts inherits from the caller's. So each call is made on a new thread that has neither to give.
 */
final class Outside {
    private Outside() {}

    static Executor executor() {
        CleanThreads threads = new CleanThreads();
        return task -> threads.newThread("domainbus-setup", task).start();
    }

    /** Waits for the call, which must not wait for an event loop, and throws what it throws. */
    static <T> T call(Supplier<T> call) {
        try {
            return CompletableFuture.supplyAsync(call, executor()).join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException thrown ? thrown : failure;
        }
    }
}
