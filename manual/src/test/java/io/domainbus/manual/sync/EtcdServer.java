package io.domainbus.manual.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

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
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A throw-away etcd on loopback, and a client of its JSON gateway. */
final class EtcdServer implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path programs = Path.of(System.getenv("DOMAINBUS_ETCD_BIN"));
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String clientUrl = "http://127.0.0.1:" + Ports.free();
    private final String peerUrl = "http://127.0.0.1:" + Ports.free();
    private final Path folder;
    private Path data;
    private Process process;

    EtcdServer(Path folder) throws Exception {
        this.folder = folder;
        this.data = folder.resolve("etcd");
        start();
    }

    static String encode(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    static String decode(JsonNode bytes) {
        return new String(Base64.getDecoder().decode(bytes.asText()), UTF_8);
    }

    JsonNode call(String path, Map<String, ?> request) throws Exception {
        try (InputStream body = open(path, request)) {
            return JSON.readTree(body);
        }
    }

    /** Returns the body of a watch on all keys. */
    InputStream watch(long fromRevision) throws Exception {
        String all = encode("\0");
        return open(
                "watch",
                Map.of("create_request", Map.of("key", all, "range_end", all, "start_revision", fromRevision)));
    }

    /** Returns a page of all keys, in their order. */
    JsonNode range(String afterKey, int limit) throws Exception {
        String from = encode(Objects.toString(afterKey, "") + "\0");
        return call("kv/range", Map.of("key", from, "range_end", encode("\0"), "limit", limit));
    }

    /** Returns the messages of a watch as they come. */
    static Iterable<JsonNode> messages(InputStream body) {
        return () -> new BufferedReader(new InputStreamReader(body, UTF_8))
                .lines()
                .map(EtcdServer::result)
                .iterator();
    }

    void restart() throws Exception {
        close();
        start();
    }

    void backUp() throws Exception {
        assertThat(run("etcdctl", "--endpoints=" + clientUrl, "--dial-timeout=60s", "snapshot", "save", "snapshot")
                        .waitFor())
                .isZero();
    }

    void restore() throws Exception {
        close();
        data = folder.resolve("restored");
        Process restoring = run(
                "etcdctl",
                "snapshot",
                "restore",
                "snapshot",
                "--data-dir=" + data,
                "--initial-cluster=default=" + peerUrl,
                "--initial-advertise-peer-urls=" + peerUrl);
        assertThat(restoring.waitFor()).isZero();
        start();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private void start() throws Exception {
        process = run(
                "etcd",
                "--data-dir=" + data,
                "--listen-client-urls=" + clientUrl,
                "--advertise-client-urls=" + clientUrl,
                "--listen-peer-urls=" + peerUrl,
                "--initial-advertise-peer-urls=" + peerUrl,
                "--initial-cluster=default=" + peerUrl,
                "--heartbeat-interval=20",
                "--election-timeout=200");
        Await.succeeds("etcd answers", () -> range(null, 1));
    }

    private Process run(String program, String... arguments) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                Stream.concat(Stream.of(programs.resolve(program).toString()), Stream.of(arguments))
                        .toList());
        command.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64"); // version 3.4 does not start on ARM without it
        return command.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("etcd.log").toFile()))
                .start();
    }

    private InputStream open(String path, Map<String, ?> request) throws Exception {
        HttpResponse<InputStream> response = http.send(
                HttpRequest.newBuilder(URI.create(clientUrl + "/v3/" + path))
                        .timeout(Duration.ofSeconds(10))
                        .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(request)))
                        .build(),
                HttpResponse.BodyHandlers.ofInputStream());
        if (response.statusCode() != 200) {
            response.body().close();
            throw new IOException("etcd answered " + response.statusCode());
        }
        return response.body();
    }

    private static JsonNode result(String line) {
        try {
            return JSON.readTree(line).required("result");
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
