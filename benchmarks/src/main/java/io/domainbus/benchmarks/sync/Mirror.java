package io.domainbus.benchmarks.sync;

import io.domainbus.EventBus;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.JdbcSyncStore;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.SyncEngine;
import io.domainbus.sync.SyncFailed;
import io.domainbus.sync.SyncStore;
import io.domainbus.vertx.VertxEventBus;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A bus and a sync engine with default options, on an empty store. */
final class Mirror implements AutoCloseable {
    enum Store {
        MEMORY,
        SQLITE
    }

    final EventBus bus = VertxEventBus.create();
    final SyncEngine engine;
    private final @Nullable SqliteFile file;
    private final CompletableFuture<Void> failed = new CompletableFuture<>();

    Mirror(Store store) throws IOException {
        file = store == Store.SQLITE ? new SqliteFile() : null;
        engine = SyncEngine.builder(bus)
                .store(file == null ? SyncStore.inMemory() : storeIn(file))
                .build();
        bus.subscribe(
                SyncFailed.class, event -> failed.completeExceptionally(new IllegalStateException(event.error())));
    }

    /** Waits for the stage and for the handlers. A failure of the sync ends the wait: the engine would retry for ever. */
    void await(CompletionStage<?> stage) {
        CompletableFuture.anyOf(stage.thenCompose(done -> bus.whenIdle()).toCompletableFuture(), failed)
                .join();
    }

    @Override
    public void close() throws IOException {
        try (file;
                bus) {
            engine.close();
        }
    }

    private static SyncStore storeIn(SqliteFile file) {
        return JdbcSyncStore.of(JdbcStores.builder(file.dataSource())
                .codec(JacksonEventCodec.of(BatchApplied.class))
                .build());
    }
}
