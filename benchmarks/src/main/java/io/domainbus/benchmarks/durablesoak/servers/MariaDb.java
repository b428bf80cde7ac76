package io.domainbus.benchmarks.durablesoak.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A MariaDB server, from the programs on the path. */
public final class MariaDb implements Server {
    private final Path folder = Files.createTempDirectory("soak-mariadb");
    private final String password = UUID.randomUUID().toString();
    private Process process;
    private volatile int port;

    public MariaDb() throws IOException, InterruptedException {
        Files.writeString(folder.resolve("init.sql"), """
                CREATE DATABASE IF NOT EXISTS soak;
                CREATE USER IF NOT EXISTS soak@'127.0.0.1' IDENTIFIED BY '%s';
                GRANT ALL ON soak.* TO soak@'127.0.0.1';
                """.formatted(password));
        Programs.run(folder, command("mariadb-install-db", "--skip-test-db"));
        process = start();
    }

    @Override
    public String url(int port) {
        return "jdbc:mariadb://127.0.0.1:" + port + "/soak?sslMode=DISABLED&user=soak&password=" + password;
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public String serialKey() {
        return "BIGINT AUTO_INCREMENT PRIMARY KEY";
    }

    @Override
    public synchronized void restart() throws IOException, InterruptedException {
        process.destroyForcibly().waitFor();
        process = start();
    }

    @Override
    public synchronized void close() throws IOException {
        process.destroyForcibly().onExit().join();
        FileSystemUtils.deleteRecursively(folder);
    }

    private Process start() throws IOException, InterruptedException {
        port = Programs.freePort();
        Path log = folder.resolve("log");
        Process started = new ProcessBuilder(command(
                        "mariadbd",
                        "--bind-address=127.0.0.1",
                        "--port=" + port,
                        "--socket=" + folder.resolve("socket"),
                        "--init-file=" + folder.resolve("init.sql"),
                        "--idle-transaction-timeout=10"))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        while (started.isAlive()) {
            try {
                DriverManager.getConnection(url(port)).close();
                return started;
            } catch (SQLException notYet) {
                Thread.sleep(100);
            }
        }
        throw new IOException("MariaDB did not start: " + Files.readString(log));
    }

    /** Processes crash and the machine does not, so a commit need not wait for the disk. */
    private List<String> command(String program, String... arguments) {
        Stream<String> common = Stream.of(
                program,
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--innodb-flush-log-at-trx-commit=2");
        return Stream.concat(common, Stream.of(arguments)).toList();
    }
}
