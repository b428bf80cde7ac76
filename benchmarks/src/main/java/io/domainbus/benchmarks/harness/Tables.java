package io.domainbus.benchmarks.harness;

import io.domainbus.benchmarks.harness.Contender.Role;
import io.domainbus.benchmarks.harness.Standings.Entry;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results as Markdown: a summary with a row for each workload, then every contender's figures. */
final class Tables {
    private Tables() {}

    static String markdown(String caption, List<Standings> results) {
        return """
                %s

                | Workload | Domainbus | Worst JVM | Best peer or floor | Its median | Ratio | Bytes an event |
                |---|--:|--:|---|--:|--:|--:|
                %s
                | Workload | Contender | Median | Worst JVM | Ratio | Bytes an event | CPU an event | Notes |
                |---|---|--:|--:|--:|--:|--:|---|
                %s""".formatted(caption, rows(results, Tables::summary), rows(results, Tables::details));
    }

    private static String rows(List<Standings> results, Function<Standings, Stream<List<String>>> cells) {
        return results.stream()
                .flatMap(cells)
                .map(row -> "| " + String.join(" | ", row) + " |\n")
                .collect(Collectors.joining());
    }

    private static Stream<List<String>> summary(Standings standings) {
        Workload workload = standings.workload();
        Metric metric = workload.metric();
        Optional<Entry> baseline = standings.baseline();
        Stream<List<String>> passed = standings.best(Role.OURS).stream()
                .map(ours -> List.of(
                        workload.title(),
                        metric.format(ours.cost()),
                        metric.format(ours.worstCost()),
                        baseline.map(entry -> name(entry.contender())).orElse(""),
                        baseline.map(entry -> metric.format(entry.cost())).orElse(""),
                        ratio(standings, ours),
                        Numbers.plain(ours.median().get(Sample.BYTES))));
        Stream<List<String>> failed = standings.failed().stream()
                .filter(contender -> contender.role() == Role.OURS)
                .map(ours -> List.of(workload.title(), "FAILED", "", "", "", "", ""));
        return Stream.concat(passed, failed);
    }

    private static Stream<List<String>> details(Standings standings) {
        String workload = "`" + standings.workload().name() + "`";
        Metric metric = standings.workload().metric();
        Stream<List<String>> passed = standings.ranking().stream()
                .map(entry -> List.of(
                        workload,
                        name(entry.contender()),
                        metric.format(entry.cost()),
                        metric.format(entry.worstCost()),
                        ratio(standings, entry),
                        Numbers.plain(entry.median().get(Sample.BYTES)),
                        Numbers.time(entry.median().get(Sample.CPU_NANOS)),
                        entry.median().notes()));
        Stream<List<String>> failed = standings.failed().stream()
                .map(contender -> List.of(workload, name(contender), "FAILED", "", "", "", "", ""));
        return Stream.concat(passed, failed);
    }

    static String name(Contender contender) {
        return contender.name() + (contender.role() == Role.FLOOR ? " (floor)" : "");
    }

    private static String ratio(Standings standings, Entry entry) {
        double ratio = standings.ratio(entry);
        return Double.isFinite(ratio) ? Numbers.plain(ratio) + "x" : "";
    }
}
