package io.domainbus.benchmarks.durablesoak.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL cluster, and for each fail-over a streaming replica of it. */
public final class Postgres implements Server {
    /** The server refuses to run as root. */
    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

    /** Processes crash and the machine does not, so nothing need wait for the disk. */
    private static final String SETTINGS = """
            listen_addresses = '127.0.0.1'
            unix_socket_directories = ''
            fsync = off
            idle_in_transaction_session_timeout = 10s
            max_connections = 200
            """;

    private final Path programs;
    private final Path folder = Files.createTempDirectory("soak-postgres");
    private final String password = UUID.randomUUID().toString();
    private int generation;
    private volatile int port;

    public Postgres(Path programs) throws IOException {
        this.programs = programs.toAbsolutePath();
        Files.writeString(folder.resolve("password"), password);
        if (IS_ROOT) {
            Programs.run(folder, List.of("chown", "-R", "postgres", "."));
        }
        run("initdb", 0, "--username=soak", "--pwfile=password", "--auth=scram-sha-256", "-EUTF8", "--no-locale", "-N");
        Files.writeString(data(0).resolve("postgresql.conf"), SETTINGS, StandardOpenOption.APPEND);
        port = start(0);
    }

    @Override
    public String url(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?sslmode=disable&user=soak&password=" + password;
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public String serialKey() {
        return "BIGSERIAL PRIMARY KEY";
    }

    @Override
    public synchronized void restart() throws IOException {
        crash(generation);
        port = start(generation);
    }

    /** The clients stay with the old primary for a moment after the promotion, and lose what they commit meanwhile. */
    @Override
    public synchronized void failOver() throws IOException, InterruptedException {
        int old = generation;
        String primary = "--dbname=host=127.0.0.1 user=soak port=" + port + " password=" + password;
        run("pg_basebackup", old + 1, primary, "--write-recovery-conf", "--checkpoint=fast", "--no-sync");
        int replica = start(++generation);
        try {
            Thread.sleep(1_000);
            run("pg_ctl", generation, "promote");
            Thread.sleep(500);
            port = replica;
        } finally {
            crash(old);
        }
        FileSystemUtils.deleteRecursively(data(old));
    }

    @Override
    public synchronized void close() throws IOException {
        crash(generation);
        FileSystemUtils.deleteRecursively(folder);
    }

    private int start(int which) throws IOException {
        int free = Programs.freePort();
        run("pg_ctl", which, "start", "--log=log", "--options=-p " + free);
        return free;
    }

    private void crash(int which) throws IOException {
        run("pg_ctl", which, "stop", "--mode=immediate");
    }

    private Path data(int which) {
        return folder.resolve("data-" + which);
    }

    private void run(String program, int which, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        if (IS_ROOT) {
            command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--init-groups"));
        }
        command.addAll(List.of(programs.resolve(program).toString(), "--pgdata=" + data(which)));
        command.addAll(List.of(arguments));
        Programs.run(folder, command);
    }
}
