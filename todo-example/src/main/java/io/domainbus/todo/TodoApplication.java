package io.domainbus.todo;

import io.domainbus.EventBus;
import io.domainbus.SubscriptionOptions;
import io.domainbus.todo.adapter.http.TodoApi;
import io.domainbus.todo.adapter.http.WebServer;
import io.domainbus.todo.adapter.memory.InMemoryAuditLog;
import io.domainbus.todo.adapter.memory.InMemoryTodos;
import io.domainbus.todo.adapter.notification.LoggingNotifier;
import io.domainbus.todo.application.Audit;
import io.domainbus.todo.application.AuditLog;
import io.domainbus.todo.application.Notifications;
import io.domainbus.todo.application.Statistics;
import io.domainbus.todo.application.TodoRepository;
import io.domainbus.todo.application.TodoService;
import io.domainbus.todo.domain.TodoEvent;
import io.domainbus.todo.domain.TodoEvent.TodoCompleted;
import io.domainbus.vertx.VertxEventBus;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;

/** The composition root: it builds the adapters, hands them to the use cases, and subscribes the handlers. */
final class TodoApplication implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx();
    private final EventBus bus = VertxEventBus.builder()
            .vertx(vertx)
            .publishTimeout(Duration.ofSeconds(2))
            .build();

    /** Starts serving on loopback, and returns the port. */
    int start(int port) {
        TodoRepository todos = new InMemoryTodos(bus);
        AuditLog auditLog = new InMemoryAuditLog();
        AtomicReference<Statistics> statistics = new AtomicReference<>(Statistics.NONE);

        bus.subscribe(
                TodoEvent.class,
                SubscriptionOptions.named("statistics"),
                event -> statistics.updateAndGet(counts -> counts.after(event)));
        bus.subscribe(TodoEvent.class, SubscriptionOptions.named("audit"), new Audit(auditLog)::on);
        bus.subscribe(
                TodoCompleted.class,
                SubscriptionOptions.named("notifications"),
                new Notifications(new LoggingNotifier())::on);

        Router router = WebServer.router(vertx);
        TodoApi.mount(router, new TodoService(todos, Clock.systemUTC()), todos, auditLog, statistics::get);
        return vertx.createHttpServer()
                .requestHandler(router)
                .listen(port, "127.0.0.1")
                .await()
                .actualPort();
    }

    @Override
    public void close() {
        bus.close();
        vertx.close().await();
    }
}
