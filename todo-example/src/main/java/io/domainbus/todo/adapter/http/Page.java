package io.domainbus.todo.adapter.http;

import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The web page, from the files beside this class. */
public final class Page implements Routes {
    @Override
    public void addTo(Router router) {
        router.get("/").handler(file("index.html", "text/html"));
        router.get("/style.css").handler(file("style.css", "text/css"));
        router.get("/icon.svg").handler(file("icon.svg", "image/svg+xml"));
        for (String script : List.of("page", "ui", "server", "todos", "row", "editor", "bus", "sync", "events")) {
            router.get("/" + script + ".js").handler(file(script + ".js", "text/javascript"));
        }
    }

    private static Handler<RoutingContext> file(String name, String type) {
        try (InputStream resource = Page.class.getResourceAsStream(name)) {
            Buffer content = Buffer.buffer(resource.readAllBytes());
            return request -> request.response()
                    .putHeader(HttpHeaders.CONTENT_TYPE, type + "; charset=utf-8")
                    .end(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
