package io.domainbus.todo;

import static io.domainbus.todo.Client.eventually;
import static io.domainbus.todo.Client.titled;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.todo.adapter.mirror.Strategy;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MirrorTest extends WithOrigin {
    @ParameterizedTest
    @EnumSource
    void catchesUpFollowsAndResumesAfterARestart(Strategy strategy) {
        String first = client.create("First");
        IntStream.range(0, 210).parallel().forEach(i -> client.create("More than a page " + i));
        try (TodoApplication mirror = startMirror(strategy)) {
            endsEqual(mirror);

            client.post(first + "/complete");
            client.send("PUT", "/api/settings", "{\"listTitle\":\"Groceries\"}");
            endsEqual(mirror);
            assertThat(new Client(mirror.address()).text("/api/settings")).contains("Groceries");
        }
        client.post(first + "/archive");
        client.create("While it was away");
        try (TodoApplication mirror = startMirror(strategy)) {
            endsEqual(mirror);
        }
    }

    @Test
    void servesWithoutItsOriginAndRefusesChanges() {
        String todo = client.create("Buy milk");
        try (TodoApplication mirror = startMirror(Strategy.NEW_TO_OLD)) {
            endsEqual(mirror);
        }
        stopOrigin();

        try (TodoApplication mirror = startMirror(Strategy.NEW_TO_OLD)) {
            Client replica = new Client(mirror.address());
            assertThat(replica.get("/api/todos").findValuesAsText("title")).containsExactly("Buy milk");
            eventually(() -> assertThat(replica.text("/api/instance")).contains("retrying", "Cannot connect"));
            eventually(() -> assertThat(replica.get("/console/api/sources").findValuesAsText("name"))
                    .containsExactlyInAnyOrder("todos", "settings", "statistics"));
            replica.send("POST", "/api/todos", titled("No")).isRefusal(405, "read-only mirror");
            replica.post(todo + "/complete").isRefusal(405, client.address().toString());

            restart();
            endsEqual(mirror);
        }
    }

    @ParameterizedTest
    @EnumSource
    void startsAgainWhenTheOriginHasAnotherDatabase(Strategy strategy) {
        client.create("Old");
        try (TodoApplication mirror = startMirror(strategy)) {
            endsEqual(mirror);

            restartOn(folder.resolve("another.db").toString());
            client.create("New");
            client.create("Newer");
            endsEqual(mirror);
        }
    }

    private TodoApplication startMirror(Strategy strategy) {
        return start(
                0,
                folder.resolve("mirror.db").toString(),
                "--mirror",
                client.address() + "/",
                "--strategy",
                strategy.toString());
    }

    private void endsEqual(TodoApplication mirror) {
        Client replica = new Client(mirror.address());
        eventually(() -> {
            for (String path : List.of(
                    "/api/todos",
                    "/api/todos?last=2",
                    "/api/todos?last=1&status=COMPLETED",
                    "/api/stats",
                    "/api/settings")) {
                assertThat(replica.get(path)).isEqualTo(client.get(path));
            }
            assertThat(replica.get("/api/instance").get("state").asText()).isEqualTo("caught up");
        });
    }
}
