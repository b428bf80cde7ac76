package io.domainbus.benchmarks.harness;

import io.domainbus.benchmarks.harness.Contender.Role;
import io.domainbus.support.Checks;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every comparison takes. */
final class Options {
    @Option(
            names = {"-w", "--workloads"},
            split = ",",
            paramLabel = "NAME",
            description = "Workloads to run; * stands for any text. Default: all.")
    List<String> workloads = new ArrayList<>();

    @Option(
            names = {"-c", "--contenders"},
            split = ",",
            paramLabel = "NAME",
            description = "Contenders to run, by the start of their names. Default: all.")
    List<String> contenders = new ArrayList<>();

    @Option(
            names = {"-n", "--jvms"},
            paramLabel = "N",
            description = "JVMs for each contender.")
    @Nullable
    Integer jvms;

    @Option(
            names = {"-q", "--quick"},
            description = "For tuning: one JVM, short rounds, and only the two leading peers.")
    boolean quick;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Warm-up of each JVM.")
    @Nullable
    Double warmUpSeconds;

    @Option(names = "--rounds", paramLabel = "N", description = "Measured rounds in each JVM.")
    @Nullable
    Integer rounds;

    @Option(names = "--jdk", paramLabel = "HOME", description = "The JDK to measure on. Default: this one.")
    Path jdk = Path.of(System.getProperty("java.home"));

    @Option(
            names = {"-J", "--jvm-flag"},
            paramLabel = "FLAG",
            description = "A flag for the measured JVMs, in which {} becomes workload-contender. Repeatable.")
    List<String> jvmFlags = new ArrayList<>();

    @Option(names = "--out", paramLabel = "FOLDER", description = "Also write COMMAND.md and COMMAND.svg there.")
    @Nullable
    Path out;

    @Option(names = "--list", description = "List the workloads and their contenders, and run nothing.")
    boolean list;

    int jvms(int usual) {
        return Checks.atLeast(1, jvms != null ? jvms : quick ? 1 : usual, "--jvms");
    }

    Pace pace(Workload workload) {
        Pace usual = quick ? Pace.QUICK : workload.pace();
        return new Pace(
                warmUpSeconds == null ? usual.warmUp() : Duration.ofMillis((long) (warmUpSeconds * 1000)),
                usual.round(),
                Checks.atLeast(1, rounds == null ? usual.rounds() : rounds, "--rounds"));
    }

    /** Narrows the workloads, and the contenders within each, to those asked for. A name that fits none is refused. */
    List<Workload> select(List<Workload> all) {
        List<Workload> chosen = matching(all, Workload::name, workloads, "");
        List<Contender> wanted = matching(
                chosen.stream().flatMap(each -> each.contenders().stream()).toList(), Contender::name, contenders, "*");
        return chosen.stream()
                .map(workload -> workload.among(workload.contenders().stream()
                        .filter(each -> wanted.contains(each) && !isSkipped(workload, each))
                        .toList()))
                .filter(workload -> !workload.contenders().isEmpty())
                .map(workload -> workload.at(pace(workload)))
                .toList();
    }

    private boolean isSkipped(Workload workload, Contender contender) {
        Stream<Contender> peers = workload.contenders().stream().filter(each -> each.role() == Role.PEER);
        return quick && contenders.isEmpty() && peers.skip(2).anyMatch(contender::equals);
    }

    private static <T> List<T> matching(List<T> all, Function<T, String> nameOf, List<String> globs, String suffix) {
        List<String> names = all.stream().map(nameOf).distinct().toList();
        Set<String> matched = new HashSet<>();
        for (String glob : globs) {
            String regex = Pattern.quote(glob + suffix).replace("*", "\\E.*\\Q");
            List<String> matches = names.stream()
                    .filter(Pattern.compile(regex, Pattern.CASE_INSENSITIVE).asMatchPredicate())
                    .toList();
            if (matches.isEmpty()) {
                throw new IllegalArgumentException("'" + glob + "' is none of: " + String.join(", ", names));
            }
            matched.addAll(matches);
        }
        return all.stream()
                .filter(each -> globs.isEmpty() || matched.contains(nameOf.apply(each)))
                .toList();
    }
}
