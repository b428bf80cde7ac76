package io.domainbus.kafka;

import io.domainbus.jdbc.JdbcStores;
import io.domainbus.kafka.Instance.Role;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeEach;

/** For tests of a service whose {@linkplain Instance instances} share a journal, while events keep coming. */
abstract class ServiceTest extends BrokerTest {
    private static final int AGGREGATES = 24;

    final List<Step> published = new ArrayList<>();
    JdbcStores stores;
    private Database database;

    @BeforeEach
    void createTopicAndJournal() throws Exception {
        createTopic(6);
        database = closing(new Database(folder));
        stores = database.stores(Step.CODEC);
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE journal (kind TEXT, instance TEXT, aggregate TEXT, version INTEGER)");
        }
    }

    /** Starts an instance in a JVM of its own. */
    Process spawn(String name, Role role) throws IOException {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Instance.class.getName(),
                        name,
                        role.name(),
                        folder.toString(),
                        broker.servers(),
                        topic,
                        group)
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target", name + ".log").toFile())
                .start();
        closing(() -> kill(child));
        return child;
    }

    /** Ends a process as {@code kill -9} does. */
    static void kill(Process child) throws InterruptedException {
        child.destroyForcibly().waitFor();
    }

    /** Commits events to the outbox, unless a test sends them another way. */
    void write(List<Step> events) {
        stores.useTransaction(tx -> tx.publishAll(events));
    }

    /** Writes so many events of each aggregate. */
    void writeRounds(int rounds) {
        int version = published.size() / AGGREGATES + 1;
        List<Step> events = Step.rounds(AGGREGATES, version, version + rounds - 1);
        write(events);
        published.addAll(events);
    }

    void writeUntil(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .pollInSameThread()
                .untilAsserted(() -> {
                    writeRounds(1);
                    assertion.run();
                });
    }

    /** Returns the labels of the events that the instances have written down, in that order. */
    List<String> journal(String kind, String instances) throws SQLException {
        try (Connection connection = database.connect();
                PreparedStatement query = connection.prepareStatement(
                        "SELECT aggregate || ':' || version FROM journal WHERE kind = ? AND instance LIKE ? ORDER BY rowid")) {
            query.setString(1, kind);
            query.setString(2, instances);
            List<String> labels = new ArrayList<>();
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    labels.add(rows.getString(1));
                }
            }
            return labels;
        }
    }

    static List<Step> steps(List<String> labels) {
        return labels.stream()
                .map(label -> label.split(":", 2))
                .map(parts -> Step.of(parts[0], Long.parseLong(parts[1])))
                .toList();
    }
}
