package io.domainbus.todo;

import static io.domainbus.todo.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens the folder that {@code kill -9} left of an origin and a mirror of release 0.1.0. Its ten todos have 16 events:
 *
 * <ul>
 *   <li>"Sent" was completed, and notified.
 *   <li>"Dead 牛乳" was renamed, completed and archived, with one dead letter and one parked. The mirror has come this far.
 *   <li>"Retrying" was completed and archived, and its notification was being retried.
 *   <li>Seven are "Waiting". Nine rows are in the outbox, of which the audit and the statistics had handled some.
 * </ul>
 */
class UpgradeTest {
    @TempDir
    Path folder;

    @BeforeEach
    void unpack() throws IOException {
        try (ZipInputStream zip = new ZipInputStream(UpgradeTest.class.getResourceAsStream("data-0.1.0.zip"))) {
            for (ZipEntry file = zip.getNextEntry(); file != null; file = zip.getNextEntry()) {
                Files.copy(zip, folder.resolve(file.getName()));
            }
        }
    }

    @Test
    void everyWaitingEventAndEveryLetterTakesEffectOnceEvenAYearLater() throws IOException, SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("todos.db"));
                Statement statement = database.createStatement()) {
            // The events age with their marks, since it is an event's age that keeps its mark from being swept.
            long year = Duration.ofDays(365).toSeconds();
            statement.execute("UPDATE domainbus_processed SET processed_at = processed_at - " + year * 1000);
            statement.execute("UPDATE domainbus_outbox SET occurred_at = occurred_at - " + year);
            statement.execute("UPDATE domainbus_dead_letters SET occurred_at = occurred_at - " + year);
        }

        try (Program origin = Program.run(folder, "--port", "0")) {
            Client client = origin.client();
            eventually(() -> assertThat(notifications(origin)).hasSize(4));
            client.awaitEmptyOutbox();

            assertThat(notifications(origin))
                    .hasSize(4)
                    .containsSubsequence("Completed: Dead", "Archived: Dead")
                    .containsSubsequence("Completed: Retrying", "Archived: Retrying");
            eventually(() -> assertThat(client.letters()).isZero());
            assertThat(client.get("/api/stats")).hasToString("{\"created\":10,\"completed\":3,\"archived\":2}");
            assertThat(client.get("/api/settings").get("listTitle").asText()).isEqualTo("Einkäufe");
            JsonNode todos = client.get("/api/todos");
            assertThat(todos.findValuesAsText("title")).hasSize(10).startsWith("Sent", "Dead 牛乳", "Retrying");
            for (JsonNode todo : todos) {
                assertThat(client.get("/api/todos/" + todo.get("id").asText() + "/audit"))
                        .hasSize(todo.get("version").asInt());
            }
        }
    }

    @Test
    void theMirrorServesWhatItHadAndThenCatchesUp() throws IOException {
        String database = folder.resolve("todos.db").toString();
        Socket reserved = new Socket(); // it refuses connections, and keeps the mirror from being given its port
        reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        int port = reserved.getLocalPort();
        try (reserved;
                TodoApplication mirror = WithOrigin.start(
                        0, folder.resolve("mirror.db").toString(), "--mirror", "http://127.0.0.1:" + port)) {
            Client replica = new Client(mirror.address());
            assertThat(replica.get("/api/todos").findValuesAsText("title")).containsExactly("Sent", "Dead 牛乳");
            assertThat(replica.get("/api/settings").get("listTitle").asText()).isEqualTo("Einkäufe");

            reserved.close();
            try (TodoApplication origin = WithOrigin.start(port, database)) {
                JsonNode todos = new Client(origin.address()).get("/api/todos");
                eventually(() -> assertThat(replica.get("/api/todos")).isEqualTo(todos));
            }
        }
    }

    /** Returns the first two words of each notification that the log shows as sent. */
    private static List<String> notifications(Program origin) throws IOException {
        return Pattern.compile("(Completed|Archived): \\w+")
                .matcher(origin.output())
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
