package io.domainbus.todo.adapter.http;

import io.vertx.ext.web.Router;

/** A part of the web API. */
public interface Routes {
    void addTo(Router router);
}
