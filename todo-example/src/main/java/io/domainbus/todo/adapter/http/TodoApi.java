package io.domainbus.todo.adapter.http;

import static io.domainbus.todo.adapter.http.Replies.json;

import io.domainbus.todo.application.AuditLog;
import io.domainbus.todo.application.Statistics;
import io.domainbus.todo.application.TodoRepository;
import io.domainbus.todo.application.TodoService;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.function.Supplier;

/** The routes of the use cases and of what the handlers have recorded. */
public final class TodoApi {
    private TodoApi() {}

    public static void mount(
            Router router, TodoService service, TodoRepository todos, AuditLog audit, Supplier<Statistics> statistics) {
        router.post("/api/todos").handler(json(201, request -> service.create(title(request))));
        router.patch("/api/todos/:id").handler(json(200, request -> service.rename(id(request), title(request))));
        router.post("/api/todos/:id/complete").handler(json(200, request -> service.complete(id(request))));
        router.post("/api/todos/:id/archive").handler(json(200, request -> service.archive(id(request))));
        router.get("/api/todos").handler(json(200, request -> todos.all()));
        router.get("/api/todos/:id/audit")
                .handler(json(
                        200, request -> audit.entriesOf(service.get(id(request)).id())));
        router.get("/api/stats").handler(json(200, request -> statistics.get()));
    }

    private static String id(RoutingContext request) {
        return request.pathParam("id");
    }

    private static String title(RoutingContext request) {
        return Json.text(request, "title");
    }
}
