package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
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

    static class Base {
        Object content;
        Object self = this;
        transient Object cache = new Object();
    }

    /** Is equal to any other, as entities with one id are. */
    static final class Row extends Base {
        Row(Object content) {
            this.content = content;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Row;
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }

    record Holder(Object held) {}

    @Test
    void aChangeThatEqualsOverlooksIsSeenAtAnyDepth() {
        StoredPartition<Object> rows = emptyStore().partition(new PartitionId("rows", null), Object.class);
        List<UnaryOperator<Object>> places = List.of(
                row -> row,
                Holder::new,
                List::of,
                Set::of,
                Optional::of,
                row -> Map.of("key", row),
                row -> Map.of(row, "value"),
                row -> new Object[] {row});

        for (UnaryOperator<Object> place : places) {
            Object stored = place.apply(new Row(List.of("old", new byte[] {1}, DayOfWeek.MONDAY)));

            assertThat(rows.same(stored, place.apply(new Row(List.of("old", new byte[] {1}, DayOfWeek.MONDAY)))))
                    .isTrue();
            assertThat(rows.same(stored, place.apply(new Row(List.of("old", new byte[] {2}, DayOfWeek.MONDAY)))))
                    .isFalse();
            assertThat(rows.same(stored, place.apply(new Row(List.of("old", new byte[] {1}, DayOfWeek.FRIDAY)))))
                    .isFalse();
        }
    }
}
