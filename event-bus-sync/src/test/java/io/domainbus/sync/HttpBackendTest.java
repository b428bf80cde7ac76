package io.domainbus.sync;

import static io.domainbus.sync.FakeBackend.entity;
import static io.domainbus.sync.FakeBackend.tombstone;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.vertx.VertxEventBus;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Pages and a server-sent-events tail over real sockets. A batch travels as "id:key:value" cells, joined by commas. */
class HttpBackendTest {
    private final FakeBackend backend = new FakeBackend(50).rows(1, 500);
    private final Vertx vertx = Vertx.vertx();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final AtomicInteger pageRequests = new AtomicInteger();
    private final BlockingQueue<HttpServerRequest> tails = new LinkedBlockingQueue<>();
    private final Semaphore tailsClosed = new Semaphore(0);
    private final HttpServer server = vertx.createHttpServer()
            .requestHandler(this::serve)
            .listen(0, "127.0.0.1")
            .await();

    @AfterEach
    void stopServer() {
        vertx.close().await();
    }

    @Test
    void aMirrorRidesOutARateLimitAnErrorAndACutStreamAndHangsUpAtTheEnd() throws Exception {
        try (EventBus bus = VertxEventBus.create()) {
            BlockingQueue<String> upserted = new LinkedBlockingQueue<>();
            List<String> errors = new CopyOnWriteArrayList<>();
            bus.subscribe(BatchApplied.class, event -> upserted.addAll(event.upserted()));
            bus.subscribe(SyncFailed.class, event -> errors.add(event.source() + " " + event.error()));
            SyncEngine engine = SyncEngine.builder(bus)
                    .retryDelay(Duration.ofMillis(10), Duration.ofMillis(50))
                    .build();
            SyncedCollection<String> todos = engine.collection("todos", String.class)
                    .strategy(SyncStrategy.newToOld(
                            backfill -> backfill.paginated(this::fetchBefore), tail -> tail.live(this::subscribeAfter)))
                    .start();
            assertThat(todos.caughtUp()).succeedsWithin(1, MINUTES);

            HttpServerRequest firstTail = tails.poll(1, MINUTES);
            backend.put(tombstone("7", 501)).put(entity("live", 502));
            awaitRow(upserted, "live");
            firstTail.connection().close().await();
            backend.put(entity("while cut", 503));
            awaitRow(upserted, "while cut");
            engine.close();

            assertThat(tails.remove().getParam("id")).isEqualTo("live");
            assertThat(tailsClosed.tryAcquire(2, 1, MINUTES)).isTrue();
            assertThat(OnVirtualTime.contents(todos))
                    .isEqualTo(backend.contents())
                    .hasSize(501);
            assertThat(bus.whenIdle()).succeedsWithin(1, MINUTES);
            assertThat(errors)
                    .satisfiesExactly(
                            error -> assertThat(error).contains("backfill", "RetryAfterException"),
                            error -> assertThat(error).contains("backfill", "HTTP 500"),
                            error -> assertThat(error).startsWith("tail"));
        }
    }

    private static void awaitRow(BlockingQueue<String> upserted, String id) throws InterruptedException {
        String next;
        do {
            next = upserted.poll(1, MINUTES);
            assertThat(next).isNotNull();
        } while (!next.equals(id));
    }

    private List<Entity<String>> fetchBefore(Cursor cursor) throws IOException, InterruptedException {
        HttpResponse<String> response = client.send(get("/todos", cursor), BodyHandlers.ofString());
        if (response.statusCode() == 429) {
            throw new RetryAfterException(Duration.ofSeconds(
                    response.headers().firstValueAsLong("Retry-After").orElseThrow()));
        }
        if (response.statusCode() != 200) {
            throw new IOException("HTTP " + response.statusCode());
        }
        return parse(response.body());
    }

    private Flow.Publisher<List<Entity<String>>> subscribeAfter(Cursor cursor)
            throws IOException, InterruptedException {
        Stream<String> lines =
                client.send(get("/changes", cursor), BodyHandlers.ofLines()).body();
        return JdkFlowAdapter.publisherToFlowPublisher(Flux.fromStream(lines)
                .subscribeOn(Schedulers.boundedElastic())
                .filter(line -> line.startsWith("data:"))
                .map(line -> parse(line.substring("data:".length()))));
    }

    private HttpRequest get(String path, Cursor cursor) {
        String query = cursor == null ? "" : "?key=" + cursor.updateKey() + "&id=" + cursor.id();
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.actualPort() + path + query))
                .build();
    }

    private void serve(HttpServerRequest request) {
        String key = request.getParam("key");
        Cursor cursor = key == null ? null : new Cursor(UpdateKey.of(Long.parseLong(key)), request.getParam("id"));
        HttpServerResponse response = request.response();
        if (request.path().equals("/changes")) {
            tails.add(request);
            response.setChunked(true)
                    .putHeader("Content-Type", "text/event-stream")
                    .write(": hello\n\n");
            var feed = JdkFlowAdapter.flowPublisherToFlux(backend.subscribeAfter(cursor))
                    .subscribe(batch -> response.write("data:" + format(batch) + "\n\n"));
            request.connection().closeHandler(closed -> {
                feed.dispose();
                tailsClosed.release();
            });
            return;
        }
        switch (pageRequests.incrementAndGet()) {
            case 3 -> response.setStatusCode(429).putHeader("Retry-After", "1").end();
            case 6 -> response.setStatusCode(500).end();
            default -> response.end(format(backend.fetchBefore(cursor)));
        }
    }

    private static String format(List<Entity<String>> batch) {
        return batch.stream()
                .map(entity -> entity.id() + ":" + entity.updateKey() + ":" + Objects.toString(entity.value(), ""))
                .collect(Collectors.joining(","));
    }

    private static List<Entity<String>> parse(String batch) {
        return Stream.of(batch.split(",", -1))
                .filter(cell -> !cell.isEmpty())
                .map(cell -> cell.split(":", -1))
                .map(parts -> Entity.of(parts[0], UpdateKey.of(Long.parseLong(parts[1])), parts[2], parts[2].isEmpty()))
                .toList();
    }
}
