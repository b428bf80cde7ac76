package io.domainbus.todo.adapter.http;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;

/** A response of server-sent events. It ends when its reader goes or the server stops. */
final class EventStream {
    private static final long HEARTBEAT_MILLIS = 5_000;

    private final RoutingContext request;
    private final HttpServerResponse response;

    EventStream(RoutingContext request) {
        this.request = request;
        this.response = request.response().setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream");
    }

    /** Runs the heartbeat now and every five seconds, and {@code onEnd} when the stream has ended. */
    void start(Runnable heartbeat, Runnable onEnd) {
        if (response.closed()) {
            onEnd.run();
            return;
        }
        long timer = request.vertx().setPeriodic(HEARTBEAT_MILLIS, id -> heartbeat.run());
        request.addEndHandler(ended -> {
            request.vertx().cancelTimer(timer);
            onEnd.run();
        });
        request.request().connection().shutdownHandler(stopping -> response.reset());
        heartbeat.run();
    }

    /** Sends an event. The future completes when the socket has taken it. */
    Future<Void> send(String json) {
        return response.write("data: " + json + "\n\n");
    }

    /** Sends an event, unless the reader has fallen behind. Safe to call from any thread. */
    void offer(String json) {
        if (!response.writeQueueFull()) {
            send(json);
        }
    }

    /** Sends a comment, which keeps an idle connection open. */
    void ping() {
        response.write(":\n\n");
    }

    void fail(Throwable error) {
        request.fail(error);
    }
}
