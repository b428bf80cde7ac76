package io.domainbus.todo.adapter.http;

import static io.domainbus.todo.adapter.http.Replies.json;

import io.domainbus.todo.application.TodoView;
import io.domainbus.todo.domain.Todo.Status;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * What an origin and a mirror both answer.
 *
 * @param instance describes this instance to the page
 */
public record ReadApi(TodoView view, Supplier<Object> instance) implements Routes {
    @Override
    public void addTo(Router router) {
        router.get("/api/todos").handler(json(200, request -> view.last(limit(request), statuses(request))));
        router.get("/api/stats").handler(json(200, request -> view.statistics()));
        router.get("/api/settings").handler(json(200, request -> view.settings()));
        router.get("/api/instance").handler(json(200, request -> instance.get()));
        router.get("/health").method(HttpMethod.HEAD).handler(json(200, request -> {
            view.settings(); // answers 503 if the database fails
            return Map.of("status", "UP");
        }));
    }

    private static Set<Status> statuses(RoutingContext request) {
        List<String> names = request.queryParam("status");
        try {
            return names.isEmpty()
                    ? EnumSet.allOf(Status.class)
                    : names.stream().map(Status::valueOf).collect(Collectors.toSet());
        } catch (IllegalArgumentException unknown) {
            throw new HttpException(
                    400, "'status' must be one of %s, but is %s".formatted(List.of(Status.values()), names));
        }
    }

    private static int limit(RoutingContext request) {
        return (int) Math.min(Query.number(request, "last", Integer.MAX_VALUE), Integer.MAX_VALUE);
    }
}
