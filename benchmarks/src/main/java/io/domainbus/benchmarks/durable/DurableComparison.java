package io.domainbus.benchmarks.durable;

import io.domainbus.benchmarks.durable.Backlog.Task;
import io.domainbus.benchmarks.harness.Comparison;
import io.domainbus.benchmarks.harness.Contender;
import io.domainbus.benchmarks.harness.Pace;
import io.domainbus.benchmarks.harness.Scratch;
import io.domainbus.benchmarks.harness.Workload;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Each shape comes in two sizes, a factor of ten apart, which shows whether its cost grows faster than the work. */
@Command(name = "durable", description = "Times stored backlogs of awkward shapes, and letters in the database.")
public final class DurableComparison extends Comparison {
    private static final Pace PACE = new Pace(Duration.ofSeconds(2), Duration.ZERO, 1);

    @Option(
            names = "--url",
            defaultValue = "${env:DOMAINBUS_POSTGRES_URL}",
            description = "The JDBC URL of a PostgreSQL server. Default: DOMAINBUS_POSTGRES_URL, or else SQLite.")
    private @Nullable String url;

    @Override
    protected List<Workload> workloads() {
        return Stream.of(
                        sizes("plain", "events", 10_000, n -> Backlog.of(n, Task.DELIVER)),
                        sizes(
                                "hot",
                                "events of one aggregate",
                                10_000,
                                n -> Backlog.of(n, Task.DELIVER).inOneAggregate()),
                        sizes(
                                "hot-once",
                                "events of one aggregate, each taking effect once",
                                10_000,
                                n -> Backlog.of(n, Task.DELIVER_ONCE).inOneAggregate()),
                        sizes(
                                "beside-hung",
                                "events beside a hung subscription",
                                10_000,
                                n -> Backlog.of(n, Task.DELIVER_BESIDE_HUNG)),
                        sizes(
                                "subscriptions",
                                "subscriptions",
                                20,
                                n -> Backlog.of(5_000, Task.DELIVER).withSubscriptions(n)),
                        sizes(
                                "bytes",
                                "bytes an event",
                                10_000,
                                n -> Backlog.of(1_000, Task.DELIVER).withBytes(n)),
                        sizes("store", "letters to store", 1_000, n -> Backlog.of(n, Task.STORE)),
                        sizes("redrive", "letters to redrive", 1_000, n -> Backlog.of(n, Task.REDRIVE)),
                        sizes(
                                "redrive-hot",
                                "letters of one aggregate to redrive",
                                1_000,
                                n -> Backlog.of(n, Task.REDRIVE).inOneAggregate()))
                .flatMap(sizes -> sizes)
                .toList();
    }

    private Stream<Workload> sizes(String name, String unit, int small, IntFunction<Backlog> backlog) {
        return Stream.of(small, 10 * small)
                .map(size -> Workload.of(
                                name + "-" + size,
                                size + " " + unit,
                                Contender.domainbus(() -> new BacklogTrial(
                                        url == null ? new Scratch() : Scratch.onPostgres(url), backlog.apply(size))))
                        .at(PACE));
    }
}
