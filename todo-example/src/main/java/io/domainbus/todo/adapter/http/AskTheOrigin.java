package io.domainbus.todo.adapter.http;

import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import java.net.URI;

/** A mirror's answer to the requests that only its origin can serve. It comes last among the routes. */
public record AskTheOrigin(URI origin) implements Routes {
    @Override
    public void addTo(Router router) {
        String advice = "This is a read-only mirror; ask its origin, " + origin;
        router.get("/api/*").handler(request -> Replies.message(request, 404, advice));
        router.route("/api/*").handler(request -> {
            request.response().putHeader(HttpHeaders.ALLOW, "GET");
            Replies.message(request, 405, advice);
        });
    }
}
