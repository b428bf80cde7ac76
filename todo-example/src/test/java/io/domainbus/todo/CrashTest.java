package io.domainbus.todo;

import static io.domainbus.todo.Client.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashTest {
    @TempDir
    Path folder;

    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();

    @Test
    void afterAKillUnderLoadTheStatisticsEqualTheTodosAndTheMirrorEqualsItsOrigin() throws Exception {
        URI address;
        List<Thread> writers;
        try (Program origin = Program.run(folder, "--port", "0")) {
            Client client = origin.client();
            address = client.address();
            try (Program mirror = runMirror(address)) {
                Client replica = mirror.client();
                writers = Stream.generate(() -> new Thread(() -> writeUntilKilled(client)))
                        .limit(8)
                        .toList();
                writers.forEach(Thread::start);
                eventually(() -> assertThat(
                                replica.get("/api/instance").get("todos").asInt())
                        .isGreaterThan(100));
            }
        }
        for (Thread writer : writers) {
            writer.join();
        }

        try (Program origin = Program.run(folder, "--port", "" + address.getPort());
                Program mirror = runMirror(address)) {
            Client client = origin.client();
            client.awaitEmptyOutbox();

            JsonNode todos = client.get("/api/todos");
            List<String> statuses = todos.findValuesAsText("status");
            int archived = Collections.frequency(statuses, "ARCHIVED");
            int completed = archived + Collections.frequency(statuses, "COMPLETED");
            assertThat(client.get("/api/stats"))
                    .extracting(JsonNode::asInt)
                    .containsExactly(todos.size(), completed, archived);
            assertThat(todos.findValuesAsText("id").stream().map(id -> "/api/todos/" + id))
                    .containsAll(acknowledged);
            for (JsonNode todo : todos) {
                assertThat(client.get("/api/todos/" + todo.get("id").asText() + "/audit"))
                        .hasSize(todo.get("version").asInt());
            }
            Client replica = mirror.client();
            eventually(() -> assertThat(replica.get("/api/todos")).isEqualTo(todos));
        }
    }

    private Program runMirror(URI origin) throws IOException {
        return Program.run(folder, "--port", "0", "--mirror", origin.toString());
    }

    private void writeUntilKilled(Client client) {
        try {
            for (int i = 0; i < 2_000; i++) {
                String todo = client.create("Todo " + i);
                acknowledged.add(todo);
                List.of("/complete", "/archive").subList(0, i % 3).forEach(command -> client.post(todo + command));
            }
        } catch (CompletionException connectionLost) {
            // the origin is gone
        }
    }
}
