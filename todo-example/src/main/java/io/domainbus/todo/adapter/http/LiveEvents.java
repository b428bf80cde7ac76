package io.domainbus.todo.adapter.http;

import io.domainbus.BufferPolicy;
import io.domainbus.BusObserver;
import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.vertx.ext.web.Router;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Shows browsers each event, and as an observer each retry and dead letter. Nobody should wait for a spectator, so the
 * buffer is a dropping one. All browsers share this one subscription, and one that falls behind misses events.
 */
@EventSubscriber(name = "live-events", onEveryInstance = true, buffer = BufferPolicy.Kind.DROPPING, capacity = 256)
public final class LiveEvents implements Routes, BusObserver {
    private record Message(EventSummary event, @Nullable String trouble, Instant at) {}

    private final Set<EventStream> browsers = ConcurrentHashMap.newKeySet();

    @Override
    public void addTo(Router router) {
        router.get("/api/events").handler(request -> {
            EventStream browser = new EventStream(request);
            browsers.add(browser);
            browser.start(browser::ping, () -> browsers.remove(browser));
        });
    }

    @Subscribe
    void on(DomainEvent event) {
        broadcast(event, null);
    }

    @Override
    public void onRetry(String subscription, DomainEvent event, Throwable error, int retry, Duration delay) {
        broadcast(event, "%s: retry %d in %d ms".formatted(subscription, retry, delay.toMillis()));
    }

    @Override
    public void onDeadLetter(DeadLetter letter) {
        broadcast(letter.event(), letter.subscription() + (letter.error().isPresent() ? ": dead letter" : ": parked"));
    }

    public int browsers() {
        return browsers.size();
    }

    private void broadcast(DomainEvent event, @Nullable String trouble) {
        if (!browsers.isEmpty()) {
            Instant at = trouble == null ? event.metadata().occurredAt() : Instant.now();
            String json = Json.write(new Message(EventSummary.of(event), trouble, at));
            browsers.forEach(browser -> browser.offer(json));
        }
    }
}
