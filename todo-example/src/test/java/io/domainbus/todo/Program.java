package io.domainbus.todo;

import static io.domainbus.todo.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The application in a process of its own. Closing it is {@code kill -9}. */
record Program(Process process, Path log) implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("Listening on (\\S+)\\R");

    static Program run(Path folder, String... args) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-Dlogback.configurationFile=logback.xml", // the class path may hold another module's for tests
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(args));
        Path log = Files.createTempFile(folder, "output", ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().remove("JAVA_TOOL_OPTIONS"); // the JVM would announce it
        return new Program(builder.start(), log);
    }

    /** Waits until it listens. */
    Client client() throws IOException {
        eventually(() -> assertThat(output()).containsPattern(ADDRESS));
        return new Client(URI.create(
                ADDRESS.matcher(output()).results().findFirst().orElseThrow().group(1)));
    }

    String output() throws IOException {
        return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    }

    /** Freezes it with {@code STOP}, or lets it go on with {@code CONT}. */
    void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("bash", "-c", "kill -%s %d".formatted(name, process.pid()))
                        .start()
                        .waitFor())
                .isZero();
    }

    int exitStatus() {
        return process.onExit().join().exitValue();
    }

    @Override
    public void close() {
        process.destroyForcibly();
        exitStatus();
    }
}
