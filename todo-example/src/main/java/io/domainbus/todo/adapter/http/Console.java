package io.domainbus.todo.adapter.http;

import io.domainbus.console.ConsoleHandler;
import io.domainbus.console.ConsoleRequest;
import io.domainbus.console.ConsoleResponse;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;

/** Mounts the operators' console, behind the same {@link Guard} as every other route. */
public record Console(ConsoleHandler console) implements Routes {
    private static final String PATH = "/console";

    @Override
    public void addTo(Router router) {
        router.route(PATH + "/*").blockingHandler(this::serve, false);
    }

    private void serve(RoutingContext context) {
        HttpServerRequest request = context.request();
        ConsoleResponse response =
                console.handle(ConsoleRequest.of(request.method().name(), PATH, request.uri(), request::getHeader));
        response.headers().forEach(context.response()::putHeader);
        context.response().setStatusCode(response.status()).end(Buffer.buffer(response.body()));
    }
}
