package io.domainbus.jdbc;

import io.domainbus.sync.SyncStore;
import io.domainbus.sync.SyncStoreContract;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

class JdbcSyncStoreTest extends SyncStoreContract {
    @TempDir
    Path folder;

    @AutoClose
    TestDatabase database;

    @Override
    protected SyncStore emptyStore() {
        database = new TestDatabase(folder);
        return JdbcSyncStore.of(database.stores().build());
    }

    @Override
    protected SyncStore reopen(SyncStore written) {
        return JdbcSyncStore.of(database.stores().build());
    }
}
