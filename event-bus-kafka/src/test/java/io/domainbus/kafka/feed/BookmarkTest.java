package io.domainbus.kafka.feed;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.spi.Progress;
import io.domainbus.spi.Progress.Mark;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BookmarkTest {
    @Test
    void theOffsetIsThatOfTheFirstRecordThatIsStillNeeded() {
        Progress progress = new Progress(151, List.of(new Mark(120, false), new Mark(148, true)));

        assertThat(commit(progress, Bookmark.LIMIT)).isEqualTo(new OffsetAndMetadata(120, "domainbus@120:0.s+3"));
        assertThat(commit(Progress.upTo(-1), Bookmark.LIMIT)).isEqualTo(new OffsetAndMetadata(0, "domainbus@0:"));
        assertThat(commit(progress, 0)).isEqualTo(new OffsetAndMetadata(120));
    }

    @Test
    void aFullWindowOfMarksComesBack() {
        Progress progress = marks(1024, 1000);

        assertThat(Bookmark.read(commit(progress, Bookmark.LIMIT)).progress()).isEqualTo(progress);
    }

    @Test
    void whatDoesNotFitCountsAsUnread() {
        Progress progress = marks(5000, 1000);

        OffsetAndMetadata commit = commit(progress, Bookmark.LIMIT);

        Progress back = Bookmark.read(commit).progress();
        int kept = back.marks().size();
        assertThat(commit.metadata().length()).isBetween(4000, Bookmark.LIMIT);
        assertThat(back.marks()).isEqualTo(progress.marks().subList(0, kept));
        assertThat(back.read()).isEqualTo(progress.marks().get(kept).position() - 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 5000})
    void theTopicAndTheSkippedNamesComeBackHoweverManyMarksThereAre(int count) {
        Map<Integer, Long> skipped =
                IntStream.range(-100, 100).boxed().collect(toMap(i -> i * 21_474_836, i -> 5_000_000_000L + i));

        OffsetAndMetadata commit =
                new Bookmark(marks(count, 1000), "-LqM3z_TQ1uXg0d9Zr8b2A", skipped).toCommit(Bookmark.LIMIT);

        assertThat(commit.metadata().length()).isLessThanOrEqualTo(Bookmark.LIMIT);
        assertThat(Bookmark.read(commit).topicId()).isEqualTo("-LqM3z_TQ1uXg0d9Zr8b2A");
        assertThat(Bookmark.read(commit).skipped()).isEqualTo(skipped);
        assertThat(Bookmark.read(commit).progress().marks()).hasSizeGreaterThanOrEqualTo(Math.min(count, 100));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a tool's note", "domainbus@120:0.s+3", "domainbus@7:0.s+", "domainbus@7:0.-4"})
    void metadataThatIsForeignOrDamagedOrOfAnotherOffsetIsIgnored(String metadata) {
        assertThat(Bookmark.read(new OffsetAndMetadata(7, metadata))).isEqualTo(Bookmark.at(7));
    }

    private static OffsetAndMetadata commit(Progress progress, int limit) {
        return new Bookmark(progress, null, Map.of()).toCommit(limit);
    }

    private static Progress marks(int count, long apart) {
        long first = 5_000_000_000L;
        return new Progress(
                first + count * apart,
                LongStream.range(0, count)
                        .mapToObj(i -> new Mark(first + i * apart, i % 3 == 0))
                        .toList());
    }
}
