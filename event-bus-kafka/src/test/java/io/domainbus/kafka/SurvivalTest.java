package io.domainbus.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.jdbc.JdbcStores;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Database, outbox, Kafka and handlers together, while events keep coming and the parts come and go. */
class SurvivalTest extends BrokerTest {
    private static final int AGGREGATES = 24;

    private final List<Step> published = new ArrayList<>();
    private Database database;
    private JdbcStores stores;

    @Test
    @Timeout(600)
    void nothingIsLostOrReorderedAndEffectsHappenOnceThroughAJoinALeaveAKillAndABrokerRestart() throws Exception {
        createTopic(6);
        createJournal();
        Queue<String> log = feedLog();

        Instance first = start("first");
        writeUntil(() -> assertThat(journal("effect", "first")).isNotEmpty());

        Instance second = start("second");
        writeUntil(() -> assertThat(journal("effect", "second")).isNotEmpty());

        Process victim = startVictim();
        writeUntil(() -> assertThat(journal("effect", "victim")).isNotEmpty());
        writeUntil(() -> assertThat(journal("delivery", "victim")).isNotEmpty());
        victim.destroyForcibly().waitFor();

        first.close();
        writeUntil(() -> assertThat(second.feed.stats().partitions()).hasSize(6));

        broker.stop();
        writeUntil(() -> assertThat(log)
                .anyMatch(line -> line.contains("no answer from a broker") && line.contains(broker.servers())));
        assertThat(stores.outbox().size()).as("events that wait for the broker").isPositive();
        broker.resume();
        writeUntil(() -> assertThat(log).anyMatch(line -> line.contains("heard from a broker again")));

        eventually(() -> assertThat(stores.outbox().size()).isZero());
        int records = records().size();
        eventually(() -> assertThat(committed()).as("of two subscriptions").isEqualTo(2L * records));
        assertSameOrderPerAggregate(steps(journal("effect", "%")), published);
        List<String> deliveries = journal("delivery", "%");
        assertThat(deliveries).as("what the victim handled came again").hasSizeGreaterThan(published.size());
        assertSameOrderPerAggregate(steps(deliveries.stream().distinct().toList()), published);
        assertThat(stores.deadLetters().size()).isZero();
    }

    private void createJournal() throws SQLException {
        database = closing(new Database(folder));
        stores = database.stores(Step.CODEC);
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE journal (kind TEXT, instance TEXT, aggregate TEXT, version INTEGER)");
        }
    }

    private Instance start(String name) {
        return closing(new Instance(name, folder, broker.servers(), topic, group, false));
    }

    private Process startVictim() throws Exception {
        Process victim = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Instance.class.getName(),
                        folder.toString(),
                        broker.servers(),
                        topic,
                        group)
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target", "victim.log").toFile())
                .start();
        closing(() -> victim.destroyForcibly().waitFor());
        return victim;
    }

    /** Commits an event of each aggregate, again and again. */
    private void writeUntil(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .pollInSameThread()
                .untilAsserted(() -> {
                    int version = published.size() / AGGREGATES + 1;
                    List<Step> round = Step.rounds(AGGREGATES, version, version);
                    stores.useTransaction(tx -> tx.publishAll(round));
                    published.addAll(round);
                    assertion.run();
                });
    }

    /** Returns the labels of the events that the instances have written down, in that order. */
    private List<String> journal(String kind, String instances) throws SQLException {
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

    private static List<Step> steps(List<String> labels) {
        return labels.stream()
                .map(label -> label.split(":", 2))
                .map(parts -> Step.of(parts[0], Long.parseLong(parts[1])))
                .toList();
    }
}
