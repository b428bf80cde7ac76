package io.domainbus.todo;

import static io.domainbus.todo.Client.titled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TodoApiTest {
    @AutoClose
    private final TodoApplication application = new TodoApplication();

    private final Client client = new Client(URI.create("http://127.0.0.1:" + application.start(0)));

    @Test
    void aTodoLivesItsLifeAndTheHandlersReact() {
        String todo = client.create("Buy milk");
        client.send("PATCH", todo, titled("Buy oat milk"));
        client.post(todo + "/complete");
        JsonNode archived = client.post(todo + "/archive").json();

        assertThat(archived.toString()).endsWith("\"title\":\"Buy oat milk\",\"status\":\"ARCHIVED\",\"version\":4}");
        assertThat(client.get("/api/todos")).containsExactly(archived);
        await().untilAsserted(() -> {
            assertThat(client.get("/api/stats")).hasToString("{\"created\":1,\"completed\":1,\"archived\":1}");
            assertThat(client.get(todo + "/audit").findValuesAsText("type"))
                    .containsExactly("TodoCreated", "TodoTitleChanged", "TodoCompleted", "TodoArchived");
        });
    }

    @Test
    void racingChangesAllTakeEffectAndReachHandlersInVersionOrder() {
        String todo = client.create("0");
        IntStream.range(1, 40)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> client.send("PATCH", todo, titled("" + i)), task -> new Thread(task).start()))
                .toList()
                .forEach(reply -> assertThat(reply.join().status()).isEqualTo(200));

        await().untilAsserted(() -> assertThat(client.get(todo + "/audit").findValuesAsText("version"))
                .isEqualTo(
                        IntStream.rangeClosed(1, 40).mapToObj(String::valueOf).toList()));
    }

    @Test
    void eachRefusalNamesItsCause() {
        String todo = client.create("Buy milk");
        client.post(todo + "/complete");

        client.post(todo + "/complete").isRefusal(409, "already completed");
        client.post("/api/todos/nope/archive").isRefusal(404, "'nope'");
        client.send("GET", "/api/todos/nope/audit", "").isRefusal(404, "'nope'");
        client.send("GET", "/api/nope", "").isRefusal(404, "/api/nope");
        client.send("DELETE", todo, "").isRefusal(405, "DELETE");
        client.send("POST", "/api/todos", titled(" \u00a0\n")).isRefusal(400, "blank");
        client.send("POST", "/api/todos", titled("x".repeat(1_001))).isRefusal(400, "limit is 1000");
        client.send("POST", "/api/todos", titled("a\0b")).isRefusal(400, "NUL");
        client.send("POST", "/api/todos", "{\"title\":\"a\\ud83d\"}").isRefusal(400, "surrogate");
        client.send("POST", "/api/todos", "{\"title\":7}").isRefusal(400, "\"title\" is a string");
        client.send("POST", "/api/todos", "{\"title\":").isRefusal(400, "not valid JSON");
        client.send("POST", "/api/todos", titled("a") + titled("b")).isRefusal(400, "one JSON object");
        client.post("/api/todos").isRefusal(400, "one JSON object");
        client.send("POST", "/api/todos", titled("x".repeat(70_000))).isRefusal(413, "65536 bytes");
        assertThat(client.get("/api/todos")).hasSize(1);
    }

    @Test
    void readsJsonAsPeopleSendIt() {
        String title = "100% молоко & 牛乳 🥛 ".repeat(40).strip();
        String body = "\uFEFF{\r\n  \"due\": null,\r\n  \"title\": \"" + title + "\"\r\n}\r\n";
        for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
            JsonNode todo =
                    client.send("POST", "/api/todos", body.getBytes(charset)).json();
            assertThat(todo.path("title").asText()).isEqualTo(title);
        }
    }
}
