package io.domainbus;

import java.util.List;

/**
 * What a close left behind.
 *
 * @param undelivered pending deliveries, interrupted calls, and letters that only an in-memory queue holds; each
 *     aggregate's are in order
 */
public record ShutdownReport(List<Undelivered> undelivered) {
    public ShutdownReport {
        undelivered = List.copyOf(undelivered);
    }
}
