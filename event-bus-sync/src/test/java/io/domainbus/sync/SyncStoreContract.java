package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.tombstone;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventMetadata;
import io.domainbus.sync.SyncState.Position;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every {@link SyncStore} must do. An adapter's test extends it and supplies an empty store. */
public abstract class SyncStoreContract {
    /** The type of the values that the suite stores. */
    public record Note(String text, Instant due) {}

    private static final PartitionId WORK = new PartitionId("notes", "work");
    private static final List<String> AWKWARD = List.of(
            "", " ", "a", "A", "a ", "nul\0byte", "nul\\0byte", "😀", "'; --", "%_", "x".repeat(20_000), noise(20_000));

    private SyncStore store;
    private StoredPartition<Note> work;

    protected abstract SyncStore emptyStore() throws Exception;

    /** Returns the store as a restarted process would find it. */
    protected SyncStore reopen(SyncStore written) throws Exception {
        return written;
    }

    @BeforeEach
    final void openStore() throws Exception {
        store = emptyStore();
        work = store.partition(WORK, Note.class);
    }

    @Test
    void aPartitionThatWasNeverWrittenIsEmpty() {
        work.settle(5);

        assertThat(work.checkpoint()).isEqualTo(Checkpoint.NONE);
        assertThat(work.find(List.of("a"))).isEmpty();
        assertThat(work.page(null, 10)).isEmpty();
        assertThat(work.unseen(9, null, 10)).isEmpty();
        assertThat(work.unsettled()).isEmpty();
    }

    @Test
    void rowsCheckpointAndEventsAreKeptExactly() throws Exception {
        Cursor cursor = new Cursor(UpdateKey.of(Instant.parse("2026-03-04T05:06:07.123456789Z")), "nul\0😀");
        Map<String, Position> positions = Map.of(
                "tail", new Position(cursor, null, false),
                "older", new Position(null, null, true),
                "source", new Position(null, "token\0\"😀", false));
        Checkpoint checkpoint = new Checkpoint(1, 2, 1, new SyncState("custom:x", 3, true, positions));
        List<StoredRow> rows = List.of(row("a", 3), tombstone("b", 3));
        List<BatchApplied> events = List.of(event(WORK, 1), event(WORK, 2));

        assertThat(work.commit(new Commit(checkpoint, rows, List.of(), List.of(), events, 0)))
                .isTrue();

        StoredPartition<Note> reopened = reopen(store).partition(WORK, Note.class);
        assertThat(reopened.checkpoint()).isEqualTo(checkpoint);
        assertThat(reopened.find(List.of("b", "a", "c"))).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(reopened.decode(reopened.page(null, 1).get(0).value())).isEqualTo(note("a"));
        assertThat(reopened.unsettled()).isEqualTo(events);
    }

    @Test
    void updateKeysOfEveryKindAreKeptExactly() {
        List<StoredRow> rows = Stream.of(
                        UpdateKey.NONE,
                        UpdateKey.of(Long.MIN_VALUE),
                        UpdateKey.of(Long.MAX_VALUE),
                        UpdateKey.of(7),
                        UpdateKey.of("7"),
                        UpdateKey.of("007"),
                        UpdateKey.of(""),
                        UpdateKey.of("nul\0😀"),
                        UpdateKey.of(Instant.MIN),
                        UpdateKey.of(Instant.MAX),
                        UpdateKey.of(Instant.ofEpochSecond(-1, 1)))
                .map(key -> new StoredRow(UUID.randomUUID().toString(), key, null, 1))
                .toList();

        add(work, rows);

        assertThat(work.find(ids(rows))).containsExactlyInAnyOrderElementsOf(rows);
    }

    @Test
    void anyTextIsAnId() {
        List<StoredRow> rows = AWKWARD.stream().map(id -> row(id, 1)).toList();
        add(work, rows);

        List<StoredRow> paged = new ArrayList<>();
        for (List<StoredRow> page = work.page(null, 1);
                !page.isEmpty();
                page = work.page(page.get(0).id(), 1)) {
            paged.addAll(page);
        }

        assertThat(paged).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(rows)
                .allSatisfy(row -> assertThat(work.find(List.of(row.id()))).containsExactly(row));
        assertThat(change(work, List.of(), List.of(), AWKWARD)).isTrue();
        assertThat(work.page(null, 100)).isEmpty();
    }

    @Test
    void partitionsAreApartWhateverTheirNames() {
        List<PartitionId> partitions = new ArrayList<>(List.of(new PartitionId("notes", null)));
        AWKWARD.forEach(text -> partitions.add(new PartitionId("notes", text)));
        AWKWARD.forEach(text -> partitions.add(new PartitionId("notes/" + text, null)));

        for (int i = 0; i < partitions.size(); i++) {
            PartitionId id = partitions.get(i);
            Commit commit =
                    new Commit(revision(1), List.of(row("a", i)), List.of(), List.of(), List.of(event(id, 1)), 0);
            assertThat(store.partition(id, Note.class).commit(commit)).isTrue();
        }

        for (int i = 0; i < partitions.size(); i++) {
            assertThat(store.partition(partitions.get(i), Note.class).page(null, 5))
                    .containsExactly(row("a", i));
        }
        assertThat(store.unsettledPartitions("notes")).containsExactlyInAnyOrderElementsOf(AWKWARD);
        assertThat(store.unsettledPartitions("other")).isEmpty();
    }

    @Test
    void rowsAreReplacedAndRemoved() {
        add(work, List.of(row("a", 1), row("b", 1), tombstone("c", 1), row("d", 1)));

        change(work, List.of(row("e", 2)), List.of(tombstone("a", 2), row("c", 2)), List.of("b"));

        assertThat(work.find(List.of("a", "b", "c", "d", "e")))
                .containsExactlyInAnyOrder(tombstone("a", 2), row("c", 2), row("d", 1), row("e", 2));
    }

    @Test
    void pagesLeaveTombstonesOutAndFollowLaterWrites() {
        add(work, List.of(row("d", 1), tombstone("b", 1), row("c", 1), row("a", 1)));
        assertThat(ids(work.page(null, 2))).containsExactly("a", "c");

        change(work, List.of(row("e", 1)), List.of(row("b", 1)), List.of("d"));

        assertThat(ids(work.page("a", 10))).containsExactly("b", "c", "e");
        assertThat(ids(work.page("d", Integer.MAX_VALUE))).containsExactly("e");
    }

    @Test
    void unseenRowsAreThoseOfEarlierGenerationsTombstonesIncluded() {
        add(work, List.of(row("a", 1), row("b", 3), tombstone("c", 2), row("d", 2)));

        assertThat(ids(work.unseen(3, null, 2))).containsExactly("a", "c");
        assertThat(ids(work.unseen(3, "c", 2))).containsExactly("d");
    }

    @Test
    void aCommitOnAnotherRevisionWritesNothing() {
        assertRefused(revision(2), row("a", 1));
        add(work, List.of(row("kept", 1)));
        assertRefused(revision(1), row("a", 1));
        assertRefused(revision(3), row("a", 1));
    }

    @Test
    void addingAnIdThatIsStoredWritesNothing() {
        add(work, List.of(row("kept", 1), tombstone("gone", 1)));

        assertRefused(revision(2), row("kept", 2));
        assertRefused(revision(2), row("gone", 2));
    }

    @Test
    void ofRacingCommitsOnOneRevisionExactlyOneWins() {
        for (int revision = 1; revision <= 10; revision++) {
            Checkpoint next = revision(revision);
            List<CompletableFuture<Boolean>> racers = IntStream.range(0, 4)
                    .mapToObj(racer -> List.of(row(next.revision() + "-" + racer, 1)))
                    .map(rows -> CompletableFuture.supplyAsync(
                            () -> store.partition(WORK, Note.class)
                                    .commit(new Commit(next, rows, List.of(), List.of(), List.of(), 0)),
                            task -> new Thread(task).start()))
                    .toList();

            assertThat(racers.stream().map(CompletableFuture::join)).containsOnlyOnce(true);
            assertThat(work.page(null, 100)).hasSize(revision);
        }
    }

    @Test
    void eventsStayUntilSettledAloneOrByALaterCommit() {
        List<BatchApplied> events =
                IntStream.rangeClosed(1, 12).mapToObj(i -> event(WORK, i)).toList();
        work.commit(new Commit(revision(1), List.of(), List.of(), List.of(), events.subList(0, 11), 0));

        work.settle(2);
        assertThat(work.unsettled()).isEqualTo(events.subList(2, 11));
        assertThat(work.commit(new Commit(revision(2), List.of(), List.of(), List.of(), events.subList(11, 12), 8)))
                .isTrue();
        assertThat(work.unsettled()).isEqualTo(events.subList(8, 12));
        work.settle(12);

        assertThat(work.unsettled()).isEmpty();
        assertThat(store.unsettledPartitions("notes")).isEmpty();
    }

    @Test
    void aCommitMayHoldMoreRowsThanAStatementTakes() {
        List<StoredRow> first =
                IntStream.range(0, 40_001).mapToObj(i -> row("r" + i, 1)).toList();
        List<StoredRow> second =
                first.stream().map(row -> tombstone(row.id(), 2)).toList();

        add(work, first);
        change(work, List.of(), second, List.of());
        assertThat(Set.copyOf(work.find(ids(first)))).isEqualTo(Set.copyOf(second));
        change(work, List.of(), List.of(), ids(first));

        assertThat(work.unseen(3, null, 1)).isEmpty();
    }

    private void assertRefused(Checkpoint checkpoint, StoredRow added) {
        Checkpoint before = work.checkpoint();
        List<StoredRow> rows = work.unseen(Long.MAX_VALUE, null, 100);
        List<StoredRow> adding = List.of(row("fresh", 1), added);

        assertThat(work.commit(new Commit(checkpoint, adding, List.of(), List.of(), List.of(event(WORK, 1)), 0)))
                .isFalse();

        assertThat(work.checkpoint()).isEqualTo(before);
        assertThat(work.unseen(Long.MAX_VALUE, null, 100)).isEqualTo(rows);
        assertThat(work.unsettled()).isEmpty();
    }

    private static void add(StoredPartition<Note> partition, List<StoredRow> rows) {
        assertThat(change(partition, rows, List.of(), List.of())).isTrue();
    }

    private static boolean change(
            StoredPartition<Note> partition, List<StoredRow> added, List<StoredRow> replaced, List<String> removed) {
        Checkpoint next = revision(partition.checkpoint().revision() + 1);
        return partition.commit(new Commit(next, added, replaced, removed, List.of(), 0));
    }

    private static Checkpoint revision(long revision) {
        return new Checkpoint(revision, 0, 0, new SyncState("test", 1, false, Map.of()));
    }

    private StoredRow row(String id, long generation) {
        return new StoredRow(id, UpdateKey.of(generation), work.encode(note(id)), generation);
    }

    private static StoredRow tombstone(String id, long generation) {
        return new StoredRow(id, UpdateKey.of(generation), null, generation);
    }

    private static Note note(String text) {
        return new Note(text, Instant.parse("2026-01-02T03:04:05.678901234Z"));
    }

    private static BatchApplied event(PartitionId id, long version) {
        return new BatchApplied(
                EventMetadata.of(id.aggregateId(), version),
                id.collection(),
                id.key(),
                List.of("a", "nul\0😀"),
                List.of("b"));
    }

    private static List<String> ids(List<StoredRow> rows) {
        return rows.stream().map(StoredRow::id).toList();
    }

    /** Text that does not compress. */
    private static String noise(int length) {
        return new Random(1)
                .ints(length, 0x4E00, 0x9FFF)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }
}
