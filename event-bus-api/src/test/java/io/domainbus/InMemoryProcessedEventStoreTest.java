package io.domainbus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.contract.ProcessedEventStoreContract;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InMemoryProcessedEventStoreTest extends ProcessedEventStoreContract {
    @Override
    protected ProcessedEventStore newStore() {
        return ProcessedEventStore.inMemory(1_000);
    }

    @Test
    void aBusySubscriptionForgetsItsOwnOldestEventsAlone() {
        ProcessedEventStore store = ProcessedEventStore.inMemory(2);
        List<UUID> ids = Stream.generate(UUID::randomUUID).limit(3).toList();
        store.add("quiet", ids.get(0));

        ids.forEach(id -> store.add("busy", id));

        assertThat(ids).map(id -> store.contains("busy", id)).containsExactly(false, true, true);
        assertThat(store.contains("quiet", ids.get(0))).isTrue();
    }

    @Test
    void refusesACapacityBelowOne() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ProcessedEventStore.inMemory(0))
                .withMessageContaining("capacity");
    }
}
