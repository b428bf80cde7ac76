package io.domainbus.kafka;

import io.domainbus.DomainEvent;
import io.domainbus.EventSink;
import io.domainbus.UndecodableEvent;
import io.domainbus.support.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The thread that decodes parcels and takes them to the bus. Inline handlers run on it, and so cannot stop the polling. */
final class Courier implements Runnable {
    /** How many parcels are decoded before any is published: a handler that keeps up would else be woken for each. */
    private static final int BURST = 256;

    private final EventSink bus;
    private final RecordFormat format;
    private final Backlog backlog;
    private final FeedLog log;

    Courier(EventSink bus, RecordFormat format, Backlog backlog, FeedLog log) {
        this.bus = bus;
        this.format = format;
        this.backlog = backlog;
        this.log = log;
    }

    @Override
    public void run() {
        while (awaitParcels()) {
            List<Parcel> parcels = backlog.takeParcels();
            for (int from = 0; from < parcels.size(); from += BURST) {
                deliver(parcels.subList(from, Math.min(parcels.size(), from + BURST)));
            }
        }
    }

    private boolean awaitParcels() {
        try {
            return backlog.awaitParcels();
        } catch (InterruptedException stray) {
            return true; // only closing the backlog ends this thread
        }
    }

    private void deliver(List<Parcel> burst) {
        burst.stream().map(this::prepare).toList().forEach(Runnable::run);
    }

    /** Decodes a parcel, and returns the step that publishes it. */
    private Runnable prepare(Parcel parcel) {
        try {
            List<DomainEvent> events = new ArrayList<>(parcel.events.size());
            for (Received received : parcel.events) {
                DomainEvent event = format.decode(received);
                parcel.undecodable += event instanceof UndecodableEvent ? 1 : 0;
                events.add(event);
            }
            return () -> publish(parcel, events);
        } catch (Error thrown) {
            return () -> report(parcel, thrown);
        }
    }

    private void publish(Parcel parcel, List<DomainEvent> events) {
        if (parcel.isWithdrawn()) {
            return;
        }
        try {
            CompletableFuture<Void> stage = bus.publishAndSettle(events).toCompletableFuture();
            parcel.sentAs(stage);
            var unused = stage.whenComplete((nothing, error) -> report(parcel, error));
        } catch (RuntimeException | Error thrown) {
            report(parcel, thrown);
        }
        Thread.interrupted(); // an inline handler's interrupt must not reach the next event
    }

    private void report(Parcel parcel, @Nullable Throwable error) {
        if (error == null) {
            backlog.settled(parcel);
        } else if (backlog.refused(parcel)) {
            log.warn("could not hand events to the bus, and will offer them again", Failures.unwrap(error));
        }
    }
}
