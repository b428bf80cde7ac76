package io.domainbus.todo.adapter.http;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.List;

/** What every route shares: the body limit and JSON errors. */
public final class WebServer {
    static final int BODY_LIMIT = 64 * 1024;

    private WebServer() {}

    public static Router router(Vertx vertx) {
        Router router = Router.router(vertx);
        BodyHandler bodies = BodyHandler.create(false).setBodyLimit(BODY_LIMIT);
        router.route().failureHandler(Replies::failure).handler(request -> {
            // Every body is JSON, also one that curl has labelled as a form.
            request.request().headers().remove(HttpHeaders.CONTENT_TYPE);
            bodies.handle(request);
        });
        for (int status : List.of(400, 404, 405)) {
            router.errorHandler(
                    status,
                    request -> Replies.problem(
                            request,
                            status,
                            "Cannot " + request.request().method() + " "
                                    + request.request().uri()));
        }
        return router;
    }
}
