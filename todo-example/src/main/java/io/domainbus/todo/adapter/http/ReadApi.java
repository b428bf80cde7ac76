package io.domainbus.todo.adapter.http;

import static io.domainbus.todo.adapter.http.Replies.json;

import io.domainbus.todo.application.TodoView;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What an origin and a mirror both answer.
 *
 * @param instance describes this instance to the page
 */
public record ReadApi(TodoView view, Supplier<Object> instance) implements Routes {
    @Override
    public void addTo(Router router) {
        router.get("/api/todos").handler(json(200, request -> view.last(limit(request))));
        router.get("/api/stats").handler(json(200, request -> view.statistics()));
        router.get("/api/settings").handler(json(200, request -> view.settings()));
        router.get("/api/instance").handler(json(200, request -> instance.get()));
        router.get("/health").method(HttpMethod.HEAD).handler(json(200, request -> {
            view.settings(); // answers 503 if the database fails
            return Map.of("status", "UP");
        }));
    }

    private static int limit(RoutingContext request) {
        return (int) Math.min(Query.number(request, "last", Integer.MAX_VALUE), Integer.MAX_VALUE);
    }
}
