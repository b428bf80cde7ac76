package io.domainbus.todo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;

/** Calls a running application as curl does: with no origin, and with bodies labelled as forms. */
record Client(URI address) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final ObjectMapper JSON = new ObjectMapper();

    record Reply(int status, String body) {
        JsonNode json() {
            try {
                return JSON.readTree(body);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        void isRefusal(int expected, String cause) {
            assertThat(status).as(body).isEqualTo(expected);
            assertThat(json().path("message").asText()).contains(cause);
        }
    }

    /** A stream of server-sent events. */
    record Events(InputStream body, BufferedReader lines) implements AutoCloseable {
        JsonNode next() throws IOException {
            return JSON.readTree(lines.lines()
                    .filter(line -> line.startsWith("data: "))
                    .findFirst()
                    .orElseThrow()
                    .substring("data: ".length()));
        }

        @Override
        public void close() throws IOException {
            body.close();
        }
    }

    static void eventually(ThrowingRunnable assertions) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofSeconds(90))
                .untilAsserted(assertions);
    }

    Events events(String path) {
        HttpRequest request = HttpRequest.newBuilder(address.resolve(path)).build();
        InputStream body = HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofInputStream())
                .join()
                .body();
        return new Events(body, new BufferedReader(new InputStreamReader(body, StandardCharsets.UTF_8)));
    }

    void breakNotifications(boolean broken) {
        assertThat(send("PUT", "/api/notifications", "{\"broken\":" + broken + "}")
                        .status())
                .isEqualTo(200);
    }

    void awaitEmptyOutbox() {
        eventually(() ->
                assertThat(get("/api/instance").get("outboxBacklog").asInt()).isZero());
    }

    /** Returns how many dead letters wait. */
    int letters() {
        return get("/console/api/subscriptions").findValues("letters").stream()
                .mapToInt(JsonNode::asInt)
                .sum();
    }

    String text(String path) {
        return send("GET", path, "").body();
    }

    /** Creates a todo, and returns its path. */
    String create(String title) {
        Reply reply = send("POST", "/api/todos", titled(title));
        assertThat(reply.status()).as(reply.body()).isEqualTo(201);
        return "/api/todos/" + reply.json().get("id").asText();
    }

    JsonNode get(String path) {
        Reply reply = send("GET", path, "");
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
        return reply.json();
    }

    Reply post(String path) {
        return send("POST", path, "");
    }

    Reply send(String method, String path, String body, String... headers) {
        return send(method, path, body.getBytes(StandardCharsets.UTF_8), headers);
    }

    Reply send(String method, String path, byte[] body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(address.resolve(path))
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                .header("Content-Type", "application/x-www-form-urlencoded");
        if (headers.length > 0) {
            request.headers(headers);
        }
        HttpResponse<String> response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Reply(response.statusCode(), response.body());
    }

    static String titled(String title) {
        return JSON.createObjectNode().put("title", title).toString();
    }
}
