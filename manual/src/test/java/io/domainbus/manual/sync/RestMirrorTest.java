package io.domainbus.manual.sync;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.domainbus.sync.Entity;
import io.domainbus.sync.Schedule;
import io.domainbus.sync.SyncPage;
import io.domainbus.sync.SyncStrategy;
import io.domainbus.sync.SyncedCollection;
import io.domainbus.sync.UpdateKey;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

/** Mirrors a REST API whose pages are cut by offset. */
class RestMirrorTest extends MirrorScenario {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ObjectMapper json = new ObjectMapper();

    @AutoClose
    private RestServer api;

    private Map<String, RestServer.Row> backup;

    @Override
    Mirror startMirror(DataSource localDatabase) {
        return durable(localDatabase, engine -> {
            SyncedCollection<Todo> todos = engine.collection("todos", Todo.class)
                    .strategy(SyncStrategy.updatedSince(
                            this::changes, Duration.ofSeconds(5), Schedule.whenIdle(pollDelay)))
                    .reconcileEvery(reconcilePeriod)
                    .start();
            return todos;
        });
    }

    SyncPage<Todo> changes(Instant since, String nextUrl) throws Exception {
        HttpResponse<String> response = send("GET", nextUrl == null ? api.url + "?since=" + since : nextUrl);
        List<Entity<Todo>> rows = new ArrayList<>();
        for (JsonNode row : json.readTree(response.body())) {
            UpdateKey key = UpdateKey.of(Instant.parse(row.get("updatedAt").asText()));
            rows.add(Entity.of(
                    row.get("id").asText(), key, new Todo(row.get("title").asText())));
        }
        Optional<String> link = response.headers().firstValue("Link");
        return SyncPage.of(
                rows, link.map(next -> next.substring(1, next.indexOf('>'))).orElse(null));
    }

    @BeforeEach
    void startServer() throws IOException {
        api = new RestServer();
    }

    @Override
    void put(String id, String title) throws Exception {
        send("PUT", api.url + "?id=" + id + "&title=" + title);
    }

    @Override
    void delete(String id) throws Exception {
        send("DELETE", api.url + "?id=" + id);
    }

    @Override
    Map<String, Todo> truth() {
        return api.rows.values().stream().collect(Collectors.toMap(RestServer.Row::id, row -> new Todo(row.title())));
    }

    @Override
    boolean follows(Map<String, Todo> mirrored, Map<String, Todo> truth) {
        return mirrored.entrySet().containsAll(truth.entrySet());
    }

    @Override
    void restartBackend() throws Exception {
        api.close();
        awaitOutageShown();
        api.start();
    }

    @Override
    void backUp() {
        backup = new HashMap<>(api.rows); // Map.copyOf throws if a writer makes it meet a key twice
    }

    @Override
    void restore() throws IOException {
        api.close();
        api.rows.clear();
        api.rows.putAll(backup);
        api.start();
    }

    private HttpResponse<String> send(String method, String url) throws Exception {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(URI.create(url))
                        .timeout(Duration.ofSeconds(10))
                        .method(method, HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() >= 300) {
            throw new IOException("The API answered " + response.statusCode());
        }
        return response;
    }
}
