package io.domainbus.benchmarks.sync;

import static io.domainbus.benchmarks.sync.SpringBatchTrial.Checkpoint.CURSOR_ROW;
import static io.domainbus.benchmarks.sync.SpringBatchTrial.Checkpoint.JOB_REPOSITORY;

import io.domainbus.benchmarks.harness.Comparison;
import io.domainbus.benchmarks.harness.Contender;
import io.domainbus.benchmarks.harness.Pace;
import io.domainbus.benchmarks.harness.Workload;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;

/** A first load in pages of 100: into SQLite beside Spring Batch, and from a slow backend beside that backend alone. */
@Command(name = "sync", description = "Times a first load beside Spring Batch, and from a slow backend.")
public final class SyncComparison extends Comparison {
    /** A round is one lap, so every contender fills a table of the same size. */
    private static final Pace WHOLE_LOADS = new Pace(Duration.ofSeconds(6), Duration.ZERO, 3);

    private static final Pace SLOW_LOADS = new Pace(Duration.ofSeconds(2), Duration.ZERO, 3);
    private static final int LARGE_CHUNK = 2_000;

    public SyncComparison() {}

    @Override
    protected List<Workload> workloads() {
        return List.of(
                intoSqlite("sqlite", "200,000 rows with ascending ids", new Todos(200_000, false, Duration.ZERO)),
                intoSqlite(
                        "sqlite-scattered", "50,000 rows with scattered ids", new Todos(50_000, true, Duration.ZERO)),
                slowBackend("slow-memory", "memory", Mirror.Store.MEMORY),
                slowBackend("slow-sqlite", "SQLite", Mirror.Store.SQLITE));
    }

    private static Workload intoSqlite(String name, String rows, Todos todos) {
        return Workload.of(
                        name,
                        "Sync into SQLite: " + rows + ", pages of 100",
                        Contender.domainbus(() -> new MirrorTrial(Mirror.Store.SQLITE, todos)),
                        Contender.peer(
                                "Spring Batch with its job repository",
                                () -> new SpringBatchTrial(todos, JOB_REPOSITORY, Todos.PAGE)),
                        Contender.peer(
                                "Spring Batch with a cursor row",
                                () -> new SpringBatchTrial(todos, CURSOR_ROW, Todos.PAGE)),
                        Contender.peer(
                                "Spring Batch at 20 pages a commit",
                                () -> new SpringBatchTrial(todos, CURSOR_ROW, LARGE_CHUNK)))
                .at(WHOLE_LOADS);
    }

    private static Workload slowBackend(String name, String where, Mirror.Store store) {
        Todos todos = new Todos(25_000, false, Duration.ofMillis(2));
        return Workload.of(
                        name,
                        "Sync into " + where + " from a backend that takes 2 ms a page",
                        Contender.domainbus(() -> new MirrorTrial(store, todos)),
                        Contender.floor("fetching alone", () -> new FetchTrial(todos)))
                .at(SLOW_LOADS);
    }
}
