package io.domainbus.benchmarks.sync;

import static java.util.Objects.requireNonNull;

import io.domainbus.benchmarks.feed.Change;
import io.domainbus.benchmarks.feed.ChangeFeed;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.SourceStatus;
import io.domainbus.sync.SyncStrategy;
import io.domainbus.sync.SyncedCollection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Syncs a change feed with each strategy into each store, and checks the replica and an index built from its events. */
@Command(name = "sync-feed", description = "Syncs a change feed with each strategy, and prints each replica's SHA-256.")
public final class SyncFeed implements Callable<Integer> {
    private static final Executor SOON = CompletableFuture.delayedExecutor(5, TimeUnit.MILLISECONDS);

    @Parameters(paramLabel = "FILE", description = "A .tsv or .tsv.gz file: commit, time, change, blob, path.")
    private Path file = Path.of("");

    public SyncFeed() {}

    @Override
    public Integer call() throws IOException {
        List<Change> changes = ChangeFeed.read(file);
        Map<String, String> expected = ChangeFeed.finalTree(changes);
        for (Mirror.Store store : Mirror.Store.values()) {
            for (Map.Entry<String, SyncStrategy<String>> strategy : strategies(new History(changes))) {
                Map<String, String> tree = sync(strategy.getValue(), store);
                System.out.printf(
                        Locale.ROOT,
                        "%-13s %-6s %,d paths, SHA-256 %s%n",
                        strategy.getKey(),
                        store,
                        tree.size(),
                        ChangeFeed.sha256(tree));
                if (!tree.equals(expected)) {
                    throw new IllegalStateException("The replica differs from the rows applied one by one");
                }
            }
        }
        return 0;
    }

    private static List<Map.Entry<String, SyncStrategy<String>>> strategies(History api) {
        SyncStrategy<String> oldToNew = SyncStrategy.oldToNew(
                source -> source.paginated(api::fetchAfter).then(source.live(api::subscribeAfter)));
        SyncStrategy<String> newToOld = SyncStrategy.newToOld(
                backfill -> backfill.paginated(api::fetchBefore), tail -> tail.live(api::subscribeAfter));
        SyncStrategy<String> bidirectional = SyncStrategy.bidirectional(
                older -> older.paginated(api::fetchBefore),
                newer -> newer.paginated(api::fetchAfter),
                tail -> tail.live(api::subscribeAfter));
        return List.of(
                Map.entry("oldToNew", oldToNew),
                Map.entry("newToOld", newToOld),
                Map.entry("bidirectional", bidirectional));
    }

    private static Map<String, String> sync(SyncStrategy<String> strategy, Mirror.Store store) throws IOException {
        try (Mirror mirror = new Mirror(store)) {
            Set<String> index = ConcurrentHashMap.newKeySet();
            mirror.bus.subscribe(BatchApplied.class, event -> {
                index.addAll(event.upserted());
                event.deleted().forEach(index::remove);
            });
            SyncedCollection<String> files = mirror.engine
                    .collection("files", String.class)
                    .strategy(strategy)
                    .start();
            mirror.await(files.caughtUp().thenCompose(done -> allSourcesCompleted(files)));
            mirror.engine.close();
            mirror.await(mirror.bus.whenIdle());

            Map<String, String> tree = new HashMap<>();
            files.page(null, Integer.MAX_VALUE).forEach(file -> tree.put(file.id(), requireNonNull(file.value())));
            if (!index.equals(tree.keySet())) {
                throw new IllegalStateException("The index built from events differs from the replica");
            }
            return tree;
        }
    }

    private static CompletionStage<Void> allSourcesCompleted(SyncedCollection<?> files) {
        CompletionStage<Void> now = CompletableFuture.completedStage(null);
        return files.status().sources().stream().allMatch(source -> source.state() == SourceStatus.State.COMPLETED)
                ? now
                : now.thenComposeAsync(later -> allSourcesCompleted(files), SOON);
    }
}
