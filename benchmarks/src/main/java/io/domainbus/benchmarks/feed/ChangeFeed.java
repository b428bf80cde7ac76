package io.domainbus.benchmarks.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.domainbus.support.Checks;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;

/** Reads a repository's history as tab-separated rows, and digests the tree that they lead to. */
public final class ChangeFeed {
    private static final List<String> COLUMNS = List.of("commit", "time", "change", "blob", "path");

    private ChangeFeed() {}

    /**
     * Reads a {@code .tsv} or {@code .tsv.gz} file.
     *
     * @throws IOException if it cannot be read or has a bad row; the message names the file and the line
     */
    public static List<Change> read(Path file) throws IOException {
        List<String> lines = lines(file);
        if (lines.isEmpty() || !lines.get(0).equals(String.join("\t", COLUMNS))) {
            throw new IOException(file + ", line 1: expected the tab-separated header " + COLUMNS);
        }
        List<Change> changes = new ArrayList<>();
        for (int i = 1; i < lines.size(); i++) {
            try {
                changes.add(parse(lines.get(i)));
            } catch (IllegalArgumentException | DateTimeException e) {
                throw new IOException(file + ", line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        return List.copyOf(changes);
    }

    /** Returns each living path's blob after the changes, applied one by one. */
    public static Map<String, String> finalTree(List<Change> changes) {
        Map<String, String> tree = new HashMap<>();
        changes.forEach(change -> apply(change, tree));
        return tree;
    }

    public static void apply(Change change, Map<String, String> tree) {
        if (change.isDeletion()) {
            tree.remove(change.path());
        } else {
            tree.put(change.path(), change.blob());
        }
    }

    /** Returns the SHA-256, in hex, of the lines {@code path<TAB>blob<LF>} sorted by path. */
    public static String sha256(Map<String, String> tree) {
        StringBuilder lines = new StringBuilder();
        new TreeMap<>(tree).forEach((path, blob) -> lines.append(path + "\t" + blob + "\n"));
        return Hashing.sha256().hashString(lines, UTF_8).toString();
    }

    private static List<String> lines(Path file) throws IOException {
        try (InputStream bytes = Files.newInputStream(file);
                InputStream text = file.toString().endsWith(".gz") ? new GZIPInputStream(bytes) : bytes) {
            return new String(text.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new IOException("Cannot read " + file + ": " + Failures.summary(e), e);
        }
    }

    private static Change parse(String row) {
        String[] cells = row.split("\t", -1);
        if (cells.length != COLUMNS.size()) {
            throw new IllegalArgumentException("expected " + COLUMNS.size() + " columns, but found " + cells.length);
        }
        Change.Kind kind = switch (cells[2]) {
            case "A" -> Change.Kind.ADDED;
            case "M" -> Change.Kind.MODIFIED;
            case "D" -> Change.Kind.DELETED;
            default -> throw new IllegalArgumentException("change must be A, M or D, but is " + Text.line(cells[2]));
        };
        if (cells[3].isEmpty() != (kind == Change.Kind.DELETED)) {
            throw new IllegalArgumentException("blob must be empty for a deletion, and only then");
        }
        Instant time = Instant.ofEpochSecond(number(cells[1], "time"));
        return new Change(number(cells[0], "commit"), time, kind, cells[3], Checks.notBlank(cells[4], "path"));
    }

    private static long number(String cell, String column) {
        try {
            return Long.parseLong(cell);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(column + " must be a whole number, but is " + Text.line(cell), e);
        }
    }
}
