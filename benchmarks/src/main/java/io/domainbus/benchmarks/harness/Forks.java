package io.domainbus.benchmarks.harness;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts the JVMs that measure: each runs this program's command line again, for one contender. */
final class Forks {
    static final String MEASURE_OPTION = "--measure";
    static final List<String> USUAL_FLAGS = List.of("-XX:+UseG1GC", "-Xms512m", "-Xmx2g", "-XX:+AlwaysPreTouch");

    private static final String MAIN_CLASS = "io.domainbus.benchmarks.Benchmarks";
    private static final Duration SLACK = Duration.ofMinutes(5);

    private final Options options;
    private final List<String> arguments;

    Forks(Options options, List<String> arguments) {
        this.options = options;
        this.arguments = arguments;
    }

    /** Returns the JVM's figures, or nothing if it failed or hung; it has then said why on the standard error. */
    Optional<Sample> measure(Workload workload, Contender contender) throws IOException, InterruptedException {
        Path result = Files.createTempFile("benchmark", ".txt");
        result.toFile().deleteOnExit();
        Process jvm = new ProcessBuilder(command(workload, contender, result))
                .inheritIO()
                .start();
        Thread reaper = new Thread(() -> end(jvm));
        Runtime.getRuntime().addShutdownHook(reaper);
        Pace pace = workload.pace();
        Duration limit = SLACK.plus(pace.warmUp()).plus(pace.round().multipliedBy(pace.rounds()));
        if (!jvm.waitFor(limit.toSeconds(), TimeUnit.SECONDS)) {
            System.err.println(contender.name() + " did not finish within " + limit.toSeconds() + " s");
            end(jvm);
            jvm.waitFor();
        }
        return jvm.exitValue() == 0 ? Optional.of(Sample.read(result)) : Optional.empty();
    }

    /** Describes the machine and the measured JVMs. */
    String environment() throws IOException {
        if (!Files.exists(options.jdk.resolve("release"))) {
            throw new IllegalArgumentException("--jdk must name a JDK's home, but " + options.jdk + " is none");
        }
        Properties release = new Properties();
        try (Reader in = Files.newBufferedReader(options.jdk.resolve("release"))) {
            release.load(in);
        }
        return String.format(
                Locale.ROOT,
                "JDK %s, %s %s, %d cores, `%s`",
                release.getProperty("JAVA_VERSION", "").replace("\"", ""),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                Stream.concat(USUAL_FLAGS.stream(), options.jvmFlags.stream()).collect(Collectors.joining(" ")));
    }

    private static void end(Process jvm) {
        if (jvm.isAlive()) {
            jvm.descendants().forEach(ProcessHandle::destroyForcibly);
            jvm.destroyForcibly();
        }
    }

    private List<String> command(Workload workload, Contender contender, Path result) {
        String label = (workload.name() + "-" + contender.name()).replaceAll("\\W+", "-");
        List<String> command = new ArrayList<>();
        command.add(options.jdk.resolve("bin/java").toString());
        command.addAll(USUAL_FLAGS);
        options.jvmFlags.forEach(flag -> command.add(flag.replace("{}", label)));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), MAIN_CLASS));
        command.addAll(arguments);
        command.addAll(List.of(MEASURE_OPTION, workload.name(), contender.name(), result.toString()));
        return command;
    }
}
