package io.domainbus.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * A command that compares contenders. A subclass names itself with {@link Command}, lists its workloads, and may declare
 * options of its own, which reach the measured JVMs too. The exit code is 1 if any contender failed a check.
 *
 * <p>Each contender runs in fresh JVMs, one at a time. A workload's contenders take turns, so that a slow minute on the
 * machine does not fall on one of them alone.
 */
public abstract class Comparison implements Callable<Integer> {
    @Mixin
    private Options options = new Options();

    @Option(names = Forks.MEASURE_OPTION, arity = "3", hidden = true)
    private List<String> measure = new ArrayList<>();

    @Spec
    private CommandSpec command = CommandSpec.create();

    protected Comparison() {}

    /** Called in every JVM, so leave the set-up to the contenders. */
    protected abstract List<Workload> workloads() throws Exception;

    /** Returns the number of JVMs for each contender, unless an option says otherwise. */
    protected int usualJvms() {
        return 3;
    }

    /** Starts what all measured JVMs share, such as a server. Called once, and not in those JVMs. */
    protected Fixture startFixture() throws Exception {
        return new Fixture(List.of(), () -> {});
    }

    /**
     * Something that outlives the measured JVMs.
     *
     * @param arguments added to their command lines, to say where it is
     * @param resource closed when the last has ended
     */
    public record Fixture(List<String> arguments, AutoCloseable resource) {}

    @Override
    public final Integer call() throws Exception {
        if (!measure.isEmpty()) {
            measureHere(measure.get(0), measure.get(1)).write(Path.of(measure.get(2)));
            return 0;
        }
        List<Workload> selected = options.select(workloads());
        if (options.list) {
            selected.forEach(Comparison::describe);
            return 0;
        }
        int jvms = options.jvms(usualJvms());
        Fixture fixture = startFixture();
        try {
            List<String> arguments = new ArrayList<>(
                    command.root().commandLine().getParseResult().originalArgs());
            arguments.addAll(fixture.arguments());
            return compare(selected, new Forks(options, arguments), jvms);
        } finally {
            fixture.resource().close();
        }
    }

    private Sample measureHere(String workloadName, String contenderName) throws Exception {
        Workload workload = named(workloads(), Workload::name, workloadName);
        return Rounds.measure(named(workload.contenders(), Contender::name, contenderName), options.pace(workload));
    }

    private int compare(List<Workload> workloads, Forks forks, int jvms) throws IOException, InterruptedException {
        String caption = forks.environment() + (options.quick ? "; quick mode" : "") + "; JVMs for each contender: "
                + jvms + ".";
        List<Standings> results = new ArrayList<>();
        for (Workload workload : workloads) {
            results.add(race(workload, forks, jvms));
            save(caption, results);
        }
        System.out.print(Tables.markdown(caption, results));
        return results.stream().allMatch(standings -> standings.failed().isEmpty()) ? 0 : 1;
    }

    /** Called after each workload, so that a run which is cut short keeps what it has measured. */
    private void save(String caption, List<Standings> results) throws IOException {
        if (options.out != null) {
            Files.createDirectories(options.out);
            Files.writeString(options.out.resolve(command.name() + ".md"), Tables.markdown(caption, results));
            Files.writeString(options.out.resolve(command.name() + ".svg"), Chart.svg(results));
        }
    }

    private static Standings race(Workload workload, Forks forks, int jvms) throws IOException, InterruptedException {
        Standings standings = new Standings(workload);
        for (int jvm = 0; jvm < jvms; jvm++) {
            for (Contender contender : workload.contenders()) {
                if (!standings.failed().contains(contender)) {
                    Optional<Sample> sample = forks.measure(workload, contender);
                    sample.ifPresentOrElse(each -> standings.add(contender, each), () -> standings.fail(contender));
                    Metric metric = workload.metric();
                    String figure =
                            sample.map(each -> metric.format(metric.cost(each))).orElse("FAILED");
                    System.err.printf("%-24s %-32s %s%n", workload.name(), contender.name(), figure);
                }
            }
        }
        return standings;
    }

    private static void describe(Workload workload) {
        List<String> names = workload.contenders().stream().map(Contender::name).toList();
        System.out.printf("%-24s %s %s%n", workload.name(), workload.title(), names);
    }

    private static <T> T named(List<T> all, Function<T, String> nameOf, String name) {
        return all.stream()
                .filter(each -> nameOf.apply(each).equals(name))
                .findFirst()
                .orElseThrow();
    }
}
