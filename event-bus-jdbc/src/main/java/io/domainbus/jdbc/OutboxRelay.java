package io.domainbus.jdbc;

import io.domainbus.Registration;
import io.domainbus.support.Checks;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves committed events from the outbox to a sink, each aggregate's in commit order, and removes them once they are
 * settled. Of all relays on one outbox, one is active. The others stand by, and take over about 6 s after it crashes or
 * at once when it closes. Safe to use from any thread.
 *
 * <p>Close the relay before its bus and its data source.
 */
public final class OutboxRelay implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(OutboxRelay.class);
    private static final Duration DEFAULT_GRACE = Duration.ofSeconds(5);
    private static final Duration TIME_TO_LET_GO = Duration.ofSeconds(10);

    private final RelayLoop loop;
    private final Registration wakeUps;

    OutboxRelay(RelayLoop loop, Registration wakeUps) {
        this.loop = loop;
        this.wakeUps = wakeUps;
    }

    /** Returns the present counts, without asking the database. */
    public RelayStats stats() {
        return loop.stats();
    }

    /** As {@link #closeAsync(Duration)}, with 5 s of grace. */
    public CompletionStage<Void> closeAsync() {
        return closeAsync(DEFAULT_GRACE);
    }

    /**
     * Publishes nothing more, and waits up to the grace for events in flight to settle. Then it withdraws the rest, which
     * stay in the outbox, and gives up the lease. The stage never fails, and completes at most 10 s after the grace even
     * if the database or an inline handler hangs.
     */
    public CompletionStage<Void> closeAsync(Duration grace) {
        Duration limit = Checks.notNegative(grace, "grace");
        wakeUps.close();
        return loop.stop(limit)
                .orTimeout(limit.plus(TIME_TO_LET_GO).toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(timeout -> {
                    log.warn("The relay is stuck in the database or an inline handler; its lease is left to expire");
                    loop.abandon();
                    return null;
                });
    }

    /** Closes with 5 s of grace. In a handler or on one of the bus's event loops it does not wait. */
    @Override
    public void close() {
        CompletableFuture<Void> closed = closeAsync().toCompletableFuture();
        if (loop.callerMayWait()) {
            closed.join();
        }
    }
}
