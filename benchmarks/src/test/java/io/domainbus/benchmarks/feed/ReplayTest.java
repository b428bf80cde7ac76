package io.domainbus.benchmarks.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.domainbus.testkit.TestEventBus;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest {
    private static final String HEADER = "commit\ttime\tchange\tblob\tpath\n";

    @TempDir
    Path folder;

    @Test
    void aFeedEndsAsItsLastRowsSayDespiteFailuresAndOutages() throws Exception {
        StringBuilder rows = new StringBuilder(HEADER);
        for (int commit = 1; commit <= 2_000; commit++) {
            rows.append(commit + "\t0\t" + (commit % 2 == 0 ? "A\tb" + commit : "D\t") + "\treturns\n");
            rows.append(commit + "\t0\t" + (commit == 2_000 ? "D\t" : "M\tb" + commit) + "\tgone\n");
            rows.append(commit + "\t0\tM\tb" + commit + "\thot\n");
        }
        Path file = folder.resolve("feed.tsv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(rows.toString().getBytes(UTF_8));
        }

        Replay.Outcome outcome = Replay.replay(ChangeFeed.read(file), TestEventBus.create());

        // printf 'hot\tb2000\nreturns\tb2000\n' | sha256sum
        assertThat(ChangeFeed.sha256(outcome.tree()))
                .isEqualTo("24a74fccbe83a52279285e7aa71ba6f978c7cd0d2923093b62a196a5a9d8ea1e");
        assertThat(List.of(outcome.retries(), outcome.deadLetters(), outcome.parked()))
                .allMatch(count -> count > 0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2,0,A,b        | expected 5 columns, but found 4
            2,0,X,b,path   | change must be A, M or D, but is X
            two,0,A,b,path | commit must be a whole number, but is two
            2,0,A,,path    | blob must be empty for a deletion, and only then
            2,0,A,b,       | path
            """)
    void aBadRowIsRefusedWithItsLine(String row, String cause) throws IOException {
        Path file =
                Files.writeString(folder.resolve("feed.tsv"), HEADER + "1\t0\tA\tb\tpath\n" + row.replace(',', '\t'));

        assertThatIOException()
                .isThrownBy(() -> ChangeFeed.read(file))
                .withMessageStartingWith(file + ", line 3: " + cause);
    }

    @Test
    void aFileWithoutTheHeaderIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("feed.tsv"), "1\t0\tA\tb\tpath\n");

        assertThatIOException().isThrownBy(() -> ChangeFeed.read(file)).withMessageContaining("line 1: expected");
    }
}
