package io.domainbus.todo;

import static io.domainbus.todo.Client.eventually;
import static io.domainbus.todo.Client.titled;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.domainbus.EventMetadata;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.Tx;
import io.domainbus.todo.adapter.jdbc.Database;
import io.domainbus.todo.domain.TodoEvent;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TodoApiTest extends WithOrigin {
    @Test
    void aTodoLivesItsLifeAndTheHandlersReact() {
        String todo = client.create("Buy milk");
        client.send("PATCH", todo, titled("Buy oat milk"));
        client.post(todo + "/complete");
        JsonNode archived = client.post(todo + "/archive").json();

        assertThat(archived.toString()).endsWith("\"title\":\"Buy oat milk\",\"status\":\"ARCHIVED\",\"version\":4}");
        assertThat(client.get("/api/todos")).containsExactly(archived);
        eventually(() -> {
            assertThat(client.get("/api/stats")).hasToString("{\"created\":1,\"completed\":1,\"archived\":1}");
            assertThat(client.get(todo + "/audit").findValuesAsText("type"))
                    .containsExactly("TodoCreated", "TodoTitleChanged", "TodoCompleted", "TodoArchived");
        });
    }

    @Test
    void racingChangesAllTakeEffectAndReachHandlersInVersionOrder() throws IOException {
        try (Client.Events events = client.events("/api/events")) {
            String todo = client.create("0");
            assertThat(race(39, i -> client.send("PATCH", todo, titled("" + i))))
                    .containsOnly(200);

            for (int version = 1; version <= 40; version++) {
                assertThat(events.next().at("/event/version").asInt()).isEqualTo(version);
            }
            eventually(() -> assertThat(client.get(todo + "/audit")).hasSize(40));
        }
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
        client.send("POST", "/api/todos", "{\"title\":\"a\"").isRefusal(400, "ends before");
        client.post("/api/todos").isRefusal(400, "one JSON object");
        client.send("POST", "/api/todos", titled("x".repeat(70_000))).isRefusal(413, "65536 bytes");
        assertThat(client.get("/api/todos")).hasSize(1);
    }

    @Test
    void readsJsonAsPeopleSendIt() {
        String title = "100% молоко & 牛乳 🥛 ".repeat(40).strip();
        String body = "\uFEFF{\r\n  \"due\": null,\r\n  \"title\": \"\u00A0 " + title + "\u00A0\"\r\n}\r\n";
        for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
            JsonNode todo =
                    client.send("POST", "/api/todos", body.getBytes(charset)).json();
            assertThat(todo.path("title").asText()).isEqualTo(title);
        }
    }

    @Test
    void aNulInTheAddressNeverReachesTheDatabase() {
        client.post("/api/todos/a%00b/complete").isRefusal(400, "NUL");
    }

    @Test
    void listsOldestFirstAndCanKeepToTheNewest() {
        Stream.of("a", "b", "c").forEach(client::create);

        assertThat(client.get("/api/todos").findValuesAsText("title")).containsExactly("a", "b", "c");
        assertThat(client.get("/api/todos?last=2").findValuesAsText("title")).containsExactly("b", "c");
        client.send("GET", "/api/todos?last=-1", "").isRefusal(400, "'last' must be a whole number");
    }

    @Test
    void listsTheNewestOfTheStatusesAskedFor() {
        client.create("open");
        client.post(client.create("completed") + "/complete");
        client.post(client.create("archived") + "/archive");

        assertThat(client.get("/api/todos?status=OPEN&status=COMPLETED&last=2").findValuesAsText("title"))
                .containsExactly("open", "completed");
        assertThat(client.get("/api/todos?status=ARCHIVED").findValuesAsText("title"))
                .containsExactly("archived");
        client.send("GET", "/api/todos?status=done", "").isRefusal(400, "[OPEN, COMPLETED, ARCHIVED], but is [done]");
    }

    @Test
    void ofRacingCompletionsOneWins() {
        String todo = client.create("Buy milk");

        assertThat(race(16, i -> client.post(todo + "/complete")))
                .containsOnly(200, 409)
                .containsOnlyOnce(200);
    }

    @Test
    void deadLettersSurviveARestartAndTheConsoleDiscardsOne() {
        String letters = "/console/api/subscriptions/notifications/letters";
        client.breakNotifications(true);
        String todo = client.create("Buy milk");
        client.post(todo + "/complete");
        client.post(todo + "/archive");
        eventually(() -> assertThat(client.get(letters).findValuesAsText("eventName"))
                .containsExactly("TodoCompleted", "TodoArchived"));

        String first = client.get(letters).at("/letters/0/eventId").asText();
        restart();
        assertThat(client.get(letters + "/" + first).get("payload").asText()).contains("Buy milk");
        assertThat(client.post(letters + "/" + first + "/discard").status()).isIn(200, 202);

        eventually(() -> {
            assertThat(client.letters()).isZero();
            assertThat(client.text("/metrics")).contains("todo_events_total{type=\"NotificationSent\"} 1.0");
        });
    }

    @Test
    void aFullBusRefusesChangesUntilItHasCaughtUp() {
        restart("--max-backlog", "1");
        client.breakNotifications(true);

        eventually(() -> {
            // An event stays in the outbox while its notification is retried.
            TodoEvent event = new TodoEvent.TodoCompleted(EventMetadata.of("todo-" + UUID.randomUUID(), 2), "Buy milk");
            inItsDatabase(tx -> tx.publish(event));
            client.post("/api/todos/nope/archive").isRefusal(503, "The bus is full");
        });
        client.breakNotifications(false);
        eventually(() -> client.create("c"));
    }

    @Test
    void anEventThatTheOutboxRepeatsTakesEffectOnce() {
        String todo = client.create("Buy milk");
        TodoEvent event = new TodoEvent.TodoCompleted(
                EventMetadata.of(client.get(todo).get("id").asText(), 2), "Buy milk");

        inItsDatabase(tx -> tx.publishAll(List.of(event, event)));

        client.awaitEmptyOutbox();
        assertThat(client.text("/metrics")).contains("{type=\"TodoCompleted\"} 2.0", "{type=\"NotificationSent\"} 1.0");
        assertThat(client.get("/api/stats").get("completed").asInt()).isOne();
        assertThat(client.get(todo + "/audit")).hasSize(2);
        assertThat(client.letters()).isZero();
    }

    @Test
    void aTodoWhoseEventCannotBeStoredIsNotSaved() {
        inItsDatabase(tx -> execute(tx, "ALTER TABLE domainbus_outbox RENAME COLUMN aggregate_id TO lost"));

        client.send("POST", "/api/todos", titled("Buy milk")).isRefusal(503, "aggregate_id");

        assertThat(client.get("/api/todos")).isEmpty();
    }

    @Test
    void aFailingDatabaseIsUnhealthy() {
        inItsDatabase(tx -> execute(tx, "DROP TABLE todo_list"));

        client.send("GET", "/health", "").isRefusal(503, "The database failed");
    }

    @Test
    void reportsItsHealthAndItsMeters() {
        client.create("Buy milk");

        assertThat(client.get("/health")).hasToString("{\"status\":\"UP\"}");
        eventually(() -> assertThat(client.text("/metrics"))
                .contains("domainbus_handled_total{subscription=\"statistics\"} 1.0"));
        assertThat(client.get("/console/api/subscriptions").findValuesAsText("name"))
                .containsExactlyInAnyOrder(
                        "statistics", "audit", "notifications", "event-counter", "live-events", "feed-tails");
    }

    private void inItsDatabase(Tx.Action action) {
        try (Database database = Database.open(database(), JacksonEventCodec.of(TodoEvent.class))) {
            database.stores().useTransaction(action);
        }
    }

    private static void execute(Tx tx, String sql) throws SQLException {
        try (Statement statement = tx.connection().createStatement()) {
            statement.execute(sql);
        }
    }

    private static List<Integer> race(int requests, IntFunction<Client.Reply> request) {
        return IntStream.rangeClosed(1, requests)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> request.apply(i).status(), task -> new Thread(task).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }
}
