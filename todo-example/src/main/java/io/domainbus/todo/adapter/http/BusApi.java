package io.domainbus.todo.adapter.http;

import static io.domainbus.todo.adapter.http.Replies.json;

import io.domainbus.EventBus;
import io.domainbus.Subscription;
import io.domainbus.support.Failures;
import io.vertx.core.Future;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.concurrent.CompletionStage;

/** The operator's side of the bus: what it is doing, and what to do about a dead letter. */
public record BusApi(EventBus bus) implements Routes {
    @Override
    public void addTo(Router router) {
        String letters = "/api/subscriptions/:name/dead-letters";
        router.get("/api/bus").handler(json(200, request -> BusReport.of(bus)));
        router.post(letters + "/redrive").handler(request -> reply(request, "Redriven", redrive(request)));
        router.delete(letters + "/:eventId").handler(request -> reply(request, "Discarded", discard(request)));
    }

    private CompletionStage<Void> redrive(RoutingContext request) {
        String aggregateId = request.queryParams().get("aggregateId");
        if (aggregateId != null && aggregateId.isBlank()) {
            throw new HttpException(400, "'aggregateId' must not be blank; leave it out to redrive all");
        }
        return aggregateId == null
                ? subscription(request).redriveAll()
                : subscription(request).redrive(aggregateId);
    }

    private CompletionStage<Void> discard(RoutingContext request) {
        String eventId = request.pathParam("eventId");
        if (!eventId.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
            throw new HttpException(400, "'" + eventId + "' is not an event id");
        }
        return subscription(request).discard(UUID.fromString(eventId));
    }

    private Subscription subscription(RoutingContext request) {
        String name = request.pathParam("name");
        return bus.subscription(name)
                .orElseThrow(() -> new HttpException(404, "No subscription is named '" + name + "'"));
    }

    private static void reply(RoutingContext request, String done, CompletionStage<Void> operation) {
        Future.fromCompletionStage(operation, request.vertx().getOrCreateContext())
                .onSuccess(nothing -> Replies.message(request, 200, done))
                .onFailure(error -> {
                    Throwable cause = Failures.unwrap(error);
                    Replies.message(
                            request, cause instanceof NoSuchElementException ? 404 : 503, Failures.message(cause));
                });
    }
}
