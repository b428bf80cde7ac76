package io.domainbus.sync;

class InMemorySyncStoreTest extends SyncStoreContract {
    @Override
    protected SyncStore emptyStore() {
        return SyncStore.inMemory();
    }
}
