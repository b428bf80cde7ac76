package io.domainbus.todo.adapter.http;

import io.domainbus.DomainEvent;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;

/** Serves the meters to Prometheus, and counts events by type: too little work to be worth a buffer, so it is inline. */
@EventSubscriber(name = "event-counter", inline = true)
public record Metrics(PrometheusMeterRegistry registry) implements Routes {
    @Override
    public void addTo(Router router) {
        router.get("/metrics")
                .handler(request -> request.response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
                        .end(registry.scrape()));
    }

    @Subscribe
    void on(DomainEvent event) {
        registry.counter("todo.events", "type", event.getClass().getSimpleName())
                .increment();
    }
}
