package io.domainbus.benchmarks.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.benchmarks.harness.Trial;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class SyncBenchmarksTest {
    @Test
    void everyContenderLoadsEveryRow() throws Exception {
        Todos todos = new Todos(250, true, Duration.ZERO);
        List<Trial> trials = List.of(
                new MirrorTrial(Mirror.Store.SQLITE, todos),
                new SpringBatchTrial(todos, SpringBatchTrial.Checkpoint.JOB_REPOSITORY, 100),
                new SpringBatchTrial(todos, SpringBatchTrial.Checkpoint.CURSOR_ROW, 100),
                new FetchTrial(todos));

        for (Trial trial : trials) {
            trial.prepare(3);
            assertThat(trial.run(3)).isEqualTo(750);
            trial.verify();
            trial.close();
        }
    }

    @Test
    void aFeedWithTiesAndPathsThatReturnEndsRightWithEveryStrategy(@TempDir Path folder) throws Exception {
        StringBuilder feed = new StringBuilder("commit\ttime\tchange\tblob\tpath\n");
        for (int commit = 1; commit <= 9; commit++) {
            for (int path = 0; path < 150; path++) {
                String change = (commit + path) % 4 == 0 ? "D\t" : "M\tblob" + commit;
                feed.append(commit + "\t0\t" + change + "\tfile" + path + "\n");
            }
        }
        Path file = Files.writeString(folder.resolve("feed.tsv"), feed);

        assertThat(new CommandLine(new SyncFeed()).execute(file.toString())).isZero();
    }
}
