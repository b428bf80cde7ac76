package io.domainbus.todo.adapter.mirror;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.domainbus.sync.Cursor;
import io.domainbus.sync.CursorExpiredException;
import io.domainbus.sync.Entity;
import io.domainbus.sync.UpdateKey;
import io.domainbus.todo.application.ChangeFeed;
import io.domainbus.todo.application.Settings;
import io.domainbus.todo.application.Statistics;
import io.domainbus.todo.domain.Todo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The origin's API, in the shapes that a sync strategy asks for. It never retries: the sync engine does. */
final class OriginClient {
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI origin;

    OriginClient(URI origin) {
        this.origin = origin;
    }

    Settings settings() throws IOException, InterruptedException {
        return JSON.readValue(get("settings"), Settings.class);
    }

    Statistics statistics() throws IOException, InterruptedException {
        return JSON.readValue(get("stats"), Statistics.class);
    }

    List<Entity<Todo>> after(@Nullable Cursor cursor) throws IOException, InterruptedException {
        return page(get("changes?after=" + query(cursor)));
    }

    List<Entity<Todo>> before(@Nullable Cursor cursor) throws IOException, InterruptedException {
        return page(get("changes?before=" + query(cursor)));
    }

    /** Opens the stream of server-sent events. The socket is read only as fast as the store takes the pages. */
    Flow.Publisher<List<Entity<Todo>>> tail(@Nullable Cursor cursor) throws IOException, InterruptedException {
        var bytes = send("changes/tail?after=" + query(cursor), BodySubscribers.ofPublisher());
        return pages -> bytes.subscribe(BodySubscribers.fromLineSubscriber(new PagePerLine(pages)));
    }

    private String get(String path) throws IOException, InterruptedException {
        return send(path, BodySubscribers.ofString(StandardCharsets.UTF_8));
    }

    private <T> T send(String path, HttpResponse.BodySubscriber<T> body) throws IOException, InterruptedException {
        URI uri = URI.create(origin.toString().replaceFirst("/*$", "/api/" + path));
        HttpResponse<T> response;
        try {
            response = http.send(
                    HttpRequest.newBuilder(uri).build(),
                    head -> head.statusCode() == 200 ? body : BodySubscribers.replacing(null));
        } catch (ConnectException e) {
            throw new IOException("Cannot connect to " + origin, e);
        }
        return switch (response.statusCode()) {
            case 200 -> response.body();
            case 410 -> throw new CursorExpiredException("The origin has another database now");
            default -> throw new IOException(uri + " answered " + response.statusCode());
        };
    }

    private static String query(@Nullable Cursor cursor) {
        return cursor == null
                ? ""
                : cursor.updateKey().asLong() + "&id=" + URLEncoder.encode(cursor.id(), StandardCharsets.UTF_8);
    }

    private static List<Entity<Todo>> page(String json) {
        try {
            return Stream.of(JSON.readValue(json, ChangeFeed.Entry[].class))
                    .map(entry -> Entity.of(entry.todo().id(), UpdateKey.of(entry.revision()), entry.todo()))
                    .toList();
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException("The origin sent no page of changes: " + e.getOriginalMessage(), e);
        }
    }

    /** A line without data becomes an empty page, which the sync engine takes as a sign of life. */
    private record PagePerLine(Flow.Subscriber<? super List<Entity<Todo>>> pages) implements Flow.Subscriber<String> {
        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            pages.onSubscribe(subscription);
        }

        @Override
        public void onNext(String line) {
            pages.onNext(line.startsWith("data:") ? page(line.substring("data:".length())) : List.of());
        }

        @Override
        public void onError(Throwable error) {
            pages.onError(error);
        }

        /** A tail has no end, so this is a failure, and the sync engine opens it again. */
        @Override
        public void onComplete() {
            pages.onError(new IOException("The origin closed the stream"));
        }
    }
}
