package io.domainbus.jdbc;

import io.domainbus.BusClosedException;
import io.domainbus.jdbc.relay.Relay;
import io.domainbus.spi.Feed;
import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * This instance's part in taking committed events to the subscriptions, each aggregate's in commit order. Each subscription runs
 * on one of the instances that have it. It moves to another at once when that closes, and about 6 s after it crashes. Safe to
 * use from any thread.
 *
 * <p>Close the relay before its data source. It closes by itself when its bus has.
 */
public final class OutboxRelay implements AutoCloseable {
    private static final Duration DEFAULT_GRACE = Duration.ofSeconds(5);

    private final Relay relay;
    private final Feed feed;
    private final CompletionStage<Void> closed;

    OutboxRelay(Relay relay, Feed feed, CompletionStage<Void> closed) {
        this.relay = relay;
        this.feed = feed;
        this.closed = closed;
    }

    /** Returns the present counts, without asking the database. */
    public RelayStats stats() {
        Relay.Counts counts = relay.counts();
        return new RelayStats(counts.active(), counts.passed(), counts.inFlight(), counts.retrying());
    }

    /**
     * Completes when every live subscription, on any instance, has settled all that is committed, follow-ups included. It fails
     * with {@link BusClosedException} if the relay closes first.
     */
    public CompletionStage<Void> whenDrained() {
        return relay.whenDrained();
    }

    /** As {@link #closeAsync(Duration)}, with 5 s of grace. */
    public CompletionStage<Void> closeAsync() {
        return closeAsync(DEFAULT_GRACE);
    }

    /**
     * Starts no further event, and waits up to the grace for those that have started. Then it saves each subscription's progress
     * and leaves it to another instance. The stage never fails, and completes about 10 s after the grace at the latest, even if
     * the database hangs.
     */
    public CompletionStage<Void> closeAsync(Duration grace) {
        return relay.stop(Checks.notNegative(grace, "grace")).thenCompose(stopped -> closed);
    }

    /** Closes with 5 s of grace. In a handler or on one of the bus's event loops it does not wait. */
    @Override
    public void close() {
        CompletableFuture<Void> done = closeAsync().toCompletableFuture();
        if (feed.callerMayWait()) {
            done.join();
        }
    }
}
