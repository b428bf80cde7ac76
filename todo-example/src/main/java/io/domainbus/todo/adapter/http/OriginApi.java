package io.domainbus.todo.adapter.http;

import static io.domainbus.todo.adapter.http.Replies.json;

import io.domainbus.todo.application.AuditLog;
import io.domainbus.todo.application.Outage;
import io.domainbus.todo.application.TodoService;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;

/** The use cases, the audit trail and the switch that breaks the notification service. */
public record OriginApi(TodoService todos, AuditLog audit, Outage outage) implements Routes {
    @Override
    public void addTo(Router router) {
        router.post("/api/todos").handler(json(201, request -> todos.create(Json.text(request, "title"))));
        router.patch("/api/todos/:id")
                .handler(json(200, request -> todos.rename(id(request), Json.text(request, "title"))));
        router.post("/api/todos/:id/complete").handler(json(200, request -> todos.complete(id(request))));
        router.post("/api/todos/:id/archive").handler(json(200, request -> todos.archive(id(request))));
        router.get("/api/todos/:id").handler(json(200, request -> todos.get(id(request))));
        router.get("/api/todos/:id/audit")
                .handler(json(
                        200, request -> audit.entriesOf(todos.get(id(request)).id())));
        router.put("/api/settings").handler(json(200, request -> todos.renameList(Json.text(request, "listTitle"))));
        router.put("/api/notifications").handler(json(200, request -> {
            boolean broken = Json.flag(request, "broken");
            outage.set(broken);
            return Map.of("broken", broken);
        }));
    }

    private static String id(RoutingContext request) {
        return request.pathParam("id");
    }
}
