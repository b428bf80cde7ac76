package io.domainbus.todo.adapter.jdbc;

import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.Tx;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Lets the changes that arrive during one commit share the next, since the commit is most of what a change costs. A change
 * that comes alone waits for no other. Each caller blocks until its change is on the disk, so the callers bound the queue.
 *
 * <p>A group fails as a whole. So check a change before it comes here, and let it refuse by its result, not by throwing.
 */
final class GroupCommit implements AutoCloseable {
    private record Change(Tx.Work<Boolean> work, CompletableFuture<Boolean> result) {}

    private final BlockingQueue<Change> waiting = new LinkedBlockingQueue<>();
    private final ExecutorService writer = Executors.newSingleThreadExecutor(task -> new Thread(task, "todo-writer"));
    private final JdbcStores stores;

    GroupCommit(JdbcStores stores) {
        this.stores = stores;
    }

    /** Returns the work's result, once its transaction has committed. */
    boolean run(Tx.Work<Boolean> work) {
        Change change = new Change(work, new CompletableFuture<>());
        waiting.add(change);
        writer.execute(this::commitWaiting);
        try {
            return change.result().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    @Override
    public void close() {
        writer.shutdown();
    }

    private void commitWaiting() {
        List<Change> group = new ArrayList<>();
        if (waiting.drainTo(group) == 0) {
            return;
        }
        try {
            List<Boolean> results = new ArrayList<>();
            stores.useTransaction(tx -> {
                for (Change change : group) {
                    results.add(change.work().run(tx));
                }
            });
            for (int i = 0; i < group.size(); i++) {
                group.get(i).result().complete(results.get(i));
            }
        } catch (Throwable failure) {
            group.forEach(change -> change.result().completeExceptionally(failure));
        }
    }
}
