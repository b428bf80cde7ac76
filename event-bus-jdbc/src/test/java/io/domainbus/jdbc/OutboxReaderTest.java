package io.domainbus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.jdbc.Window.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reads a model of a table whose writers take ids and commit in any order, in pages of three. */
class OutboxReaderTest {
    @Test
    void everyCommittedRowIsReadOnceInItsAggregatesOrderAndNoGapIsKeptForever() {
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(seed);
            Model table = new Model();
            Window window = new Window(64);
            OutboxReader reader = new OutboxReader(table, window, Duration.ZERO);
            Map<String, List<Long>> delivered = new HashMap<>();
            for (int step = 0; step < 8_000 || !table.rows.isEmpty() || !table.open.isEmpty(); step++) {
                assertThat(step).as("steps with seed %d", seed).isLessThan(100_000);
                String aggregate = "order-" + random.nextInt(4);
                switch (random.nextInt(step < 8_000 ? 0 : 3, 7)) {
                    case 0, 1, 2 -> table.insert(aggregate, random.nextInt(40));
                    case 3 -> table.end(aggregate, random.nextBoolean());
                    case 4 -> reader.read();
                    case 5 -> Optional.ofNullable(window.nextToCatchUp()).ifPresent(reader::catchUp);
                    default -> settleOneCall(window, table, delivered);
                }
            }
            assertThat(delivered).as("seed %d", seed).isEqualTo(table.committed);
            assertThat(table.catchUps).isPositive();
            reader.read();
            assertThat(table.mostRanges).isGreaterThan(256).isLessThan(400);
        }
    }

    private static void settleOneCall(Window window, Model table, Map<String, List<Long>> delivered) {
        Call call = window.nextCall(0);
        if (call != null) {
            for (OutboxRow row : call.rows()) {
                delivered
                        .computeIfAbsent(row.event().aggregateId(), id -> new ArrayList<>())
                        .add(row.id());
                table.rows.remove(row.id());
            }
            window.settled(call);
        }
    }

    /** An aggregate has one open transaction at most, as under a lock. */
    private static final class Model implements OutboxTable {
        private static final byte[] DATA = new byte[100 << 10];

        final NavigableMap<Long, OutboxRow> rows = new TreeMap<>();
        final Map<String, List<OutboxRow>> open = new HashMap<>();
        final Map<String, List<Long>> committed = new HashMap<>();
        int catchUps;
        int mostRanges;
        private long lastId;

        void insert(String aggregate, int luck) {
            lastId += luck < 20 ? 1 : 2; // as after a rollback to a savepoint
            StoredEvent event = new StoredEvent("", "", aggregate, 0, 0, 0, "", null, null, DATA);
            open.computeIfAbsent(aggregate, id -> new ArrayList<>()).add(new OutboxRow(lastId, event));
        }

        void end(String aggregate, boolean commit) {
            List<OutboxRow> written = open.remove(aggregate);
            if (written != null && commit) {
                written.forEach(row -> rows.put(row.id(), row));
                written.forEach(row -> committed
                        .computeIfAbsent(aggregate, id -> new ArrayList<>())
                        .add(row.id()));
            }
        }

        @Override
        public Page read(UnreadIds unread) {
            long[] lows = unread.lows();
            long[] highs = unread.highs();
            mostRanges = Math.max(mostRanges, lows.length);
            return page(IntStream.range(0, lows.length).boxed().flatMap(i -> between(lows[i], highs[i])));
        }

        @Override
        public Page readAggregate(String aggregateId, long first, long last) {
            catchUps++;
            return page(between(first, Math.max(first - 1, last))
                    .filter(row -> row.event().aggregateId().equals(aggregateId)));
        }

        @Override
        public Set<String> openWriters() {
            return open.values().stream()
                    .map(written -> "writer of " + written.get(0).id())
                    .collect(Collectors.toSet());
        }

        @Override
        public int delete(long[] ids, String owner) {
            throw new UnsupportedOperationException("A reader deletes nothing");
        }

        private Stream<OutboxRow> between(long low, long high) {
            return low > high ? Stream.empty() : rows.subMap(low, true, high, true).values().stream();
        }

        private static Page page(Stream<OutboxRow> found) {
            List<OutboxRow> page = found.limit(3).toList();
            return new Page(page, page.size() == 3);
        }
    }
}
