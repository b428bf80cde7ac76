package io.domainbus.jdbc;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A durable subscription, as the database has it.
 *
 * @param lagEvents the committed events that it has not finished. One that it has not read yet counts, whatever its type
 * @param lagTime how long ago the oldest of them occurred
 * @param present whether any live instance subscribes it
 * @param holder the instance that runs it now: its host, its process id, and more to tell it from others
 * @param lastSeen when it was last present
 * @param letters its dead letters, parked ones included
 * @param missed the events that were removed from the log before it had read them, after an absence of over 7 days
 */
public record StoredSubscription(
        String name,
        long lagEvents,
        Duration lagTime,
        boolean present,
        Optional<String> holder,
        Instant lastSeen,
        long letters,
        long missed) {}
