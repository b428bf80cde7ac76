package io.domainbus.jdbc;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs a task on several threads at once, and fails if any of them does. */
final class Race {
    private Race() {}

    static void run(int threads, IntConsumer task) {
        CompletableFuture<Void> start = new CompletableFuture<>();
        CompletableFuture<?>[] all = IntStream.range(0, threads)
                .mapToObj(index -> start.thenRunAsync(() -> task.accept(index), each -> new Thread(each).start()))
                .toArray(CompletableFuture[]::new);
        start.complete(null);
        Await.done(CompletableFuture.allOf(all));
    }
}
