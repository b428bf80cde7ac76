package io.domainbus.spi;

import io.domainbus.RetryPolicy;
import java.time.Duration;

/** How long to wait before asking again a store, a broker or an executor that has failed. */
public final class Backoff {
    private static final RetryPolicy DELAYS =
            RetryPolicy.exponential(Duration.ofMillis(100), Integer.MAX_VALUE).maxDelay(Duration.ofSeconds(5));

    private Backoff() {}

    /** Returns 100 ms after the first failure in a row, doubling to 5 s. */
    public static Duration after(int failures) {
        return DELAYS.delayBefore(failures);
    }
}
