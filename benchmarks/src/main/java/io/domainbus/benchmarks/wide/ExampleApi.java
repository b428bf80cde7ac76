package io.domainbus.benchmarks.wide;

import static io.domainbus.benchmarks.harness.Contender.domainbus;
import static io.domainbus.benchmarks.harness.Contender.floor;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.domainbus.benchmarks.harness.Pace;
import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.benchmarks.harness.Workload;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.json.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Creates todos over HTTP on loopback. The example runs in a JVM of its own, so bytes and CPU are the client's. */
final class ExampleApi implements Trial {
    private static final String HOST = "127.0.0.1";
    private static final int CONNECTIONS = 16;
    private static final String TODO = new JsonObject().put("title", "Buy milk").encode();
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final HttpClient client;
    private final AutoCloseable server;
    private long created;

    private ExampleApi(int port, AutoCloseable server) {
        this.server = server;
        client = Vertx.vertx()
                .createHttpClient(
                        new HttpClientOptions().setDefaultHost(HOST).setDefaultPort(port),
                        new PoolOptions().setHttp1MaxSize(CONNECTIONS));
    }

    static Workload workload(Path jar) {
        return Workload.of(
                        "http",
                        "The example's POST /api/todos, 16 connections",
                        domainbus(() -> example(jar)),
                        floor("A bare Vert.x server", ExampleApi::bare))
                .at(new Pace(Duration.ofSeconds(20), Duration.ofMillis(500), 3));
    }

    private static Trial example(Path jar) throws IOException {
        Path folder = Files.createTempDirectory("todo-example");
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Process process = new ProcessBuilder(
                        java.toString(), "-jar", jar.toAbsolutePath().toString(), "--port", "0")
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        BufferedReader output = process.inputReader(UTF_8);
        String address = output.lines()
                .filter(line -> line.startsWith("Listening on"))
                .findFirst()
                .orElseThrow(() -> new IOException(jar + " ended without listening"));
        new Thread(() -> output.lines().forEach(logLine -> {})).start();
        return new ExampleApi(Integer.parseInt(address.replaceAll(".*:(\\d+).*", "$1")), () -> {
            process.toHandle().destroy();
            process.waitFor();
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        });
    }

    private static Trial bare() {
        Vertx vertx = Vertx.vertx();
        AtomicLong created = new AtomicLong();
        int port = vertx.createHttpServer()
                .requestHandler(request -> answer(request, created))
                .listen(0, HOST)
                .await()
                .actualPort();
        return new ExampleApi(port, () -> vertx.close().await());
    }

    private static void answer(HttpServerRequest request, AtomicLong created) {
        if (request.method().equals(HttpMethod.GET)) {
            request.response().end(JsonObject.of("created", created.get()).toBuffer());
        } else {
            request.body()
                    .onSuccess(body -> request.response()
                            .setStatusCode(201)
                            .end(body.toJsonObject()
                                    .put("id", created.incrementAndGet())
                                    .toBuffer()));
        }
    }

    @Override
    public long run(int laps) {
        List<Future<Void>> connections = new ArrayList<>();
        while (connections.size() < CONNECTIONS) {
            Promise<Void> done = Promise.promise();
            post(laps, done);
            connections.add(done.future());
        }
        Future.all(connections).await();
        created += (long) laps * CONNECTIONS;
        return (long) laps * CONNECTIONS;
    }

    private void post(int times, Promise<Void> done) {
        if (times == 0) {
            done.complete();
        } else {
            call(HttpMethod.POST, "/api/todos", TODO, 201).onComplete(todo -> post(times - 1, done), done::fail);
        }
    }

    /** The statistics are a handler's work, so they show that every event has arrived, once. */
    @Override
    public void verify() {
        long start = System.nanoTime();
        long counted;
        do {
            counted = call(HttpMethod.GET, "/api/stats", "", 200).await().getLong("created");
        } while (counted < created && System.nanoTime() - start < PATIENCE.toNanos());
        if (counted != created) {
            throw new IllegalStateException("The statistics count " + counted + " of " + created + " todos");
        }
    }

    private Future<JsonObject> call(HttpMethod method, String path, String body, int status) {
        return client.request(method, path)
                .compose(request -> request.putHeader("content-type", "application/json")
                        .send(body)
                        .expecting(HttpResponseExpectation.status(status))
                        .compose(response -> response.body().map(JsonObject::new)));
    }

    @Override
    public void close() throws Exception {
        client.close().await();
        server.close();
    }
}
