package io.domainbus.benchmarks.wide;

import io.domainbus.benchmarks.harness.Comparison;
import io.domainbus.benchmarks.harness.Pace;
import io.domainbus.benchmarks.harness.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Looks for the path that is slowest for what it does, and for cost that grows faster than the work. */
@Command(name = "wide", description = "Every other feature, at the usual size and ten times it.")
public final class WideComparison extends Comparison {
    private static final Pace BRISK = new Pace(Duration.ofMillis(800), Duration.ofMillis(120), 3);

    @Option(names = "--feed", paramLabel = "FILE", description = "Adds a workload with a change feed's keys.")
    private @Nullable Path feed;

    @Option(names = "--example", paramLabel = "JAR", description = "Adds the HTTP API of this build of the example.")
    private @Nullable Path example;

    public WideComparison() {}

    @Override
    protected int usualJvms() {
        return 1;
    }

    @Override
    protected List<Workload> workloads() {
        Stream<Workload> brisk = Stream.of(
                        Calls.workloads(),
                        Publishing.workloads(),
                        Handlers.workloads(),
                        Annotated.workloads(),
                        Stream.ofNullable(feed).map(Handlers::feed),
                        Routing.workloads(),
                        Overload.workloads(),
                        Failing.workloads())
                .flatMap(group -> group)
                .map(workload -> workload.at(BRISK));
        return Stream.concat(brisk, Stream.ofNullable(example).map(ExampleApi::workload))
                .toList();
    }

    static String count(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
