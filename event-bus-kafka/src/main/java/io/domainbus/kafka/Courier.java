package io.domainbus.kafka;

import io.domainbus.EventSink;
import io.domainbus.support.Failures;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The thread that takes parcels to the bus. Inline handlers run on it, so that a slow one cannot stop the polling. */
final class Courier implements Runnable {
    private final EventSink bus;
    private final Backlog backlog;
    private final FeedLog log;

    Courier(EventSink bus, Backlog backlog, FeedLog log) {
        this.bus = bus;
        this.backlog = backlog;
        this.log = log;
    }

    @Override
    public void run() {
        while (awaitParcels()) {
            backlog.takeParcels().forEach(this::deliver);
        }
    }

    private boolean awaitParcels() {
        try {
            return backlog.awaitParcels();
        } catch (InterruptedException stray) {
            return true; // only closing the backlog ends this thread
        }
    }

    private void deliver(Parcel parcel) {
        if (!parcel.isWithdrawn()) {
            CompletableFuture<Void> stage = publish(parcel);
            parcel.sentAs(stage);
            var unused = stage.whenComplete((nothing, error) -> report(parcel, error));
            Thread.interrupted(); // an inline handler's interrupt must not reach the next event
        }
    }

    private CompletableFuture<Void> publish(Parcel parcel) {
        try {
            return bus.publishAndSettle(parcel.events).toCompletableFuture();
        } catch (RuntimeException | Error thrown) {
            return CompletableFuture.failedFuture(thrown);
        }
    }

    private void report(Parcel parcel, @Nullable Throwable error) {
        if (error == null) {
            backlog.settled(parcel);
        } else if (backlog.refused(parcel)) {
            log.warn("will offer events again, which the bus has refused", Failures.unwrap(error));
        }
    }
}
