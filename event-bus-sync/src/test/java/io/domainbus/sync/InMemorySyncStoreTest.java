package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class InMemorySyncStoreTest extends SyncStoreContract {
    @Override
    protected SyncStore emptyStore() {
        return SyncStore.inMemory();
    }

    @Test
    void itDoesNotClaimToOutliveTheProcess() {
        assertThat(emptyStore().durable()).isFalse();
    }
}
