package io.domainbus.core.deadletter;

import io.domainbus.RetryPolicy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Knows when each aggregate is due for an automatic redrive: 30 s after it failed, and then at intervals that double up to an
 * hour. Times are {@link Desk#nanos}.
 */
interface Plan {
    RetryPolicy TURNS =
            RetryPolicy.exponential(Duration.ofSeconds(30), Integer.MAX_VALUE).maxDelay(Duration.ofHours(1));

    long NEVER = Long.MAX_VALUE;

    /** Gives the aggregate a turn if it needs one, or takes away one that it does not. Returns whether it did either. */
    boolean review(Backlog backlog);

    /** Returns an aggregate that is due, and is now the caller's to redrive. */
    @Nullable
    Backlog takeDue();

    /** Returns when the next one comes due, or {@link #NEVER}. */
    long nextDue();

    /** Brings the waiting aggregates forward, since a redrive has succeeded. */
    void hurry();

    /** Returns how many aggregates may be redriven at a time. */
    int mostAtOnce();
}
