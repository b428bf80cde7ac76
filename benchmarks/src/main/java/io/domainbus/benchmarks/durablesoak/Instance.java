package io.domainbus.benchmarks.durablesoak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.benchmarks.durablesoak.servers.Programs;
import io.domainbus.benchmarks.durablesoak.service.Service;
import io.domainbus.benchmarks.soak.Footprint;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A process of the service, seen from outside. One that does not answer in time is killed, and the call throws. */
final class Instance {
    private final Path folder;
    private final Duration patience;
    private final Process process;

    Instance(Service service, Path folder, Duration patience) throws IOException {
        this.folder = folder;
        this.patience = patience;
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+DisplayVMOutputToStderr",
                "-XX:-UsePerfData",
                "-Xmx128m",
                "-Dlogback.configurationFile=durable-soak-logback.xml",
                "-cp",
                System.getProperty("java.class.path"),
                Service.class.getName()));
        command.addAll(service.arguments());
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("service.log").toFile()))
                .start();
    }

    void awaitReady() throws IOException {
        answer();
    }

    Footprint.Sample measure() throws IOException {
        String[] figures = ask(Service.MEASURE).split(" ", 2);
        return new Footprint.Sample(Long.parseLong(figures[0]), Long.parseLong(figures[1]));
    }

    void rest() throws IOException {
        ask(Service.REST);
    }

    void freeze(Duration length) throws IOException, InterruptedException {
        signal("STOP");
        Thread.sleep(length.toMillis());
        signal("CONT");
    }

    void stop() throws IOException, InterruptedException {
        process.getOutputStream().close();
        if (!process.waitFor(patience.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
            throw new IOException(this + " did not stop cleanly");
        }
    }

    void requireAlive() throws IOException {
        if (!process.isAlive()) {
            throw new IOException(this + " has ended by itself");
        }
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    private synchronized String ask(String order) throws IOException {
        process.getOutputStream().write((order + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
        return answer();
    }

    private String answer() throws IOException {
        CompletableFuture<?> limit = CompletableFuture.runAsync(
                this::kill, CompletableFuture.delayedExecutor(patience.toSeconds(), TimeUnit.SECONDS));
        String line = process.inputReader(UTF_8).readLine();
        limit.cancel(false);
        if (line == null) {
            throw new IOException(this + " has ended, or did not answer");
        }
        return line;
    }

    private void signal(String name) throws IOException {
        Programs.run(folder, List.of("sh", "-c", "kill -" + name + " " + process.pid()));
    }

    @Override
    public String toString() {
        return "Process " + process.pid();
    }
}
