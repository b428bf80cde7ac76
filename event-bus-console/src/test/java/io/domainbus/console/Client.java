package io.domainbus.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;

/** Calls a console as a script does. */
record Client(URI console) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final ObjectMapper JSON = new ObjectMapper();

    record Answer(int status, HttpHeaders headers, String body) {
        JsonNode json() {
            try {
                return JSON.readTree(body);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        JsonNode expect(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            return json();
        }

        String error(int expected) {
            return expect(expected).get("error").asText();
        }
    }

    JsonNode get(String path) {
        return send("GET", path).expect(200);
    }

    Answer post(String path) {
        return send("POST", path);
    }

    /** Starts a redrive, and returns how it has ended. */
    JsonNode redrive(String path) {
        String progress = "api/redrives/" + post(path).expect(202).get("id").asText();
        Shop.eventually(() -> assertThat(get(progress).get("state").asText()).isNotEqualTo("RUNNING"));
        return get(progress);
    }

    static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    /** The headers are names and values in turn. */
    Answer send(String method, String path, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(console + path)).method(method, HttpRequest.BodyPublishers.noBody());
        if (headers.length > 0) {
            request.headers(headers);
        }
        HttpResponse<String> response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(response.statusCode(), response.headers(), response.body());
    }
}
