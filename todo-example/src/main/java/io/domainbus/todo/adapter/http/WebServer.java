package io.domainbus.todo.adapter.http;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.handler.BodyHandler;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Listens, and gives every route the same guard, body limit and JSON errors. */
public final class WebServer implements AutoCloseable {
    static final int BODY_LIMIT = 64 * 1024;

    private final HttpServer server;

    /**
     * Returns once the server is listening.
     *
     * @param hostNames the names, besides localhost, under which requests may arrive
     */
    public WebServer(Vertx vertx, InetSocketAddress address, List<String> hostNames, List<Routes> parts) {
        Router router = Router.router(vertx);
        BodyHandler bodies = BodyHandler.create(false).setBodyLimit(BODY_LIMIT);
        router.route()
                .failureHandler(Replies::failure)
                .handler(new Guard(hostNames))
                .handler(request -> {
                    // Every body is JSON, also one that curl has labelled as a form.
                    request.request().headers().remove(HttpHeaders.CONTENT_TYPE);
                    bodies.handle(request);
                });
        for (int status : List.of(400, 404, 405)) {
            router.errorHandler(status, request -> Replies.unserved(request, status));
        }
        parts.forEach(part -> part.addTo(router));

        // The idle timeout also ends a stream whose reader has stopped reading.
        HttpServerOptions options = new HttpServerOptions().setIdleTimeout(30).setHttp2ClearTextEnabled(false);
        server = vertx.createHttpServer(options)
                .requestHandler(router)
                .listen(address.getPort(), address.getAddress().getHostAddress())
                .await();
    }

    public int port() {
        return server.actualPort();
    }

    /** Takes no new request, and gives those in progress five seconds. */
    @Override
    public void close() {
        server.shutdown(5, TimeUnit.SECONDS).await();
    }
}
