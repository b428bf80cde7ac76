package io.domainbus.todo.adapter.http;

import io.domainbus.EventBusException;
import io.domainbus.support.Failures;
import io.domainbus.support.Text;
import io.domainbus.todo.application.UnavailableException;
import io.domainbus.todo.application.UnknownTodoException;
import io.domainbus.todo.domain.InvalidTitleException;
import io.domainbus.todo.domain.InvalidTransitionException;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns results and failures into responses. */
final class Replies {
    private static final Logger log = LoggerFactory.getLogger(Replies.class);

    private Replies() {}

    /** Returns a handler that runs the work on a worker thread, where it may block, and replies with its result. */
    static Handler<RoutingContext> json(int status, Function<RoutingContext, Object> work) {
        return request -> request.vertx()
                .executeBlocking(() -> Json.write(work.apply(request)), false)
                .onSuccess(json -> send(request, status, json))
                .onFailure(request::fail);
    }

    static void failure(RoutingContext request) {
        Throwable error = request.failure();
        if (request.response().closed() || request.response().headWritten()) {
            request.request().connection().close();
        } else if (error instanceof HttpException refusal) {
            message(request, refusal.getStatusCode(), refusal.getPayload());
        } else if (error instanceof InvalidTitleException) {
            message(request, 400, error.getMessage());
        } else if (error instanceof UnknownTodoException) {
            message(request, 404, error.getMessage());
        } else if (error instanceof InvalidTransitionException) {
            message(request, 409, error.getMessage());
        } else if (error instanceof UnavailableException || error instanceof EventBusException) {
            message(request, 503, error.getMessage());
        } else if (request.statusCode() == 413) {
            message(request, 413, "The body is over the limit of " + WebServer.BODY_LIMIT + " bytes");
        } else if (request.statusCode() < 500) {
            unserved(request, request.statusCode());
        } else {
            log.error("{} failed: {}", Text.line(describe(request)), Failures.stackTrace(error));
            message(request, 500, "The request failed; the server's log says why");
        }
    }

    /** Explains a refusal that is the router's own, such as that of an unknown path. */
    static void unserved(RoutingContext request, int status) {
        message(
                request,
                status,
                request.response().setStatusCode(status).getStatusMessage() + ": " + describe(request));
    }

    static void message(RoutingContext request, int status, @Nullable String message) {
        send(request, status, Json.write(Map.of("message", String.valueOf(message))));
    }

    private static String describe(RoutingContext request) {
        return request.request().method() + " " + request.request().uri();
    }

    private static void send(RoutingContext request, int status, String json) {
        request.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json; charset=utf-8")
                .end(json);
    }
}
