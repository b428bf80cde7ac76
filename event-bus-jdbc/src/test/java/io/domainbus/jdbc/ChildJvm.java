package io.domainbus.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A JVM that runs a test's main class until it is killed, with the test's class path and dialect. */
final class ChildJvm implements AutoCloseable {
    /** How often a crash test kills its child; {@code -Ddomainbus.crashes=100} gives the long run. */
    static final int CRASHES = Integer.getInteger("domainbus.crashes", 4);

    private final Process process;
    private final BufferedReader output;
    private final Path errors;

    ChildJvm(Path folder, Class<?> main, String... arguments) throws IOException {
        this(folder, 256, main, arguments);
    }

    ChildJvm(Path folder, int heapMegabytes, Class<?> main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Xmx" + heapMegabytes + "m",
                "-Djava.io.tmpdir=" + folder,
                "-Ddomainbus.dialect=" + TestDatabase.FLAVOUR,
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        errors = Files.createTempFile(folder, "child", ".log");
        process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
        output = process.inputReader();
    }

    /** Called by the child, so that it cannot outlive a test that is itself killed. */
    static void haltWithParent() {
        var unused = ProcessHandle.current()
                .parent()
                .orElseThrow()
                .onExit()
                .thenRun(() -> Runtime.getRuntime().halt(1));
    }

    /** Called by the child: the lines that it is told. */
    static Stream<String> commands() {
        return new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines();
    }

    /** Whether a kill leaves work undone is up to chance, so a crash test goes on, within reason, until one has. */
    static boolean needsAnotherCrash(int crashes, int thatLeftWork) {
        return crashes < (thatLeftWork > 0 ? CRASHES : 10 * CRASHES);
    }

    long pid() {
        return process.pid();
    }

    void tell(String line) throws IOException {
        process.getOutputStream().write((line + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    /** Returns what it has logged. */
    String log() throws IOException {
        return Files.readString(errors);
    }

    /** Waits until the child prints this line. */
    void await(String line) throws IOException {
        boolean printed =
                Await.done(CompletableFuture.supplyAsync(() -> output.lines().anyMatch(line::equals)));
        assertThat(printed)
                .as("The child ended before '%s':%n%s", line, Files.readString(errors))
                .isTrue();
    }

    /** Lets the child work for a while, then kills it as {@code kill -9} does. */
    void killAfter(Duration time) throws IOException, InterruptedException {
        boolean ended = process.waitFor(time.toNanos(), TimeUnit.NANOSECONDS);
        assertThat(ended)
                .as("The child ended by itself:%n%s", Files.readString(errors))
                .isFalse();
        close();
    }

    @Override
    public void close() {
        Await.done(process.destroyForcibly().onExit());
    }
}
