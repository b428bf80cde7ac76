package io.domainbus.todo.adapter.http;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Back-pressure for the API. A full bus leaves events waiting in the outbox; once too many wait there, changes to todos
 * get 503 until the handlers have caught up. The outbox is counted at most once a second.
 */
public final class BacklogLimit implements Routes {
    private final LongSupplier outboxSize;
    private final long limit;

    private long backlog;
    private long nextCount = System.nanoTime();

    public BacklogLimit(LongSupplier outboxSize, long limit) {
        this.outboxSize = outboxSize;
        this.limit = limit;
    }

    @Override
    public void addTo(Router router) {
        router.route("/api/todos*")
                .method(HttpMethod.POST)
                .method(HttpMethod.PATCH)
                .blockingHandler(this::admit, false);
    }

    private void admit(RoutingContext request) {
        long waiting = backlog();
        if (waiting > limit) {
            request.response().putHeader(HttpHeaders.RETRY_AFTER, "1");
            throw new HttpException(
                    503,
                    "The bus is full: %d events wait for their handlers, and the limit is %d"
                            .formatted(waiting, limit));
        }
        request.next();
    }

    private synchronized long backlog() {
        if (System.nanoTime() - nextCount >= 0) {
            nextCount = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
            backlog = outboxSize.getAsLong();
        }
        return backlog;
    }
}
