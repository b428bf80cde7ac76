package io.domainbus.jdbc;

import io.domainbus.DeadLetters;
import io.domainbus.jdbc.log.SubscriptionRow;
import io.domainbus.jdbc.relay.Shared;
import io.domainbus.spi.Progress;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The durable subscriptions of all instances. Safe to use from any thread; each call blocks. */
public final class StoredSubscriptions {
    private static final Logger log = LoggerFactory.getLogger(StoredSubscriptions.class);

    private final Shared shared;
    private final DeadLetters letters;

    StoredSubscriptions(Shared shared, DeadLetters letters) {
        this.shared = shared;
        this.letters = letters;
    }

    /** Returns every name that has been subscribed on a bus with a relay, and not retired. */
    public List<StoredSubscription> list() {
        List<SubscriptionRow> rows = shared.subscriptions().all();
        Map<String, Long> counts = letters.countsBySubscription();
        Map<String, Boolean> leases = shared.instances().leases();
        Map<Progress, Long> events = new HashMap<>(); // most are at the same place
        Map<Progress, Duration> times = new HashMap<>();
        return rows.stream()
                .map(row -> new StoredSubscription(
                        row.name(),
                        events.computeIfAbsent(
                                row.ahead(), progress -> shared.lag().events(List.of(progress))),
                        times.computeIfAbsent(row.ahead(), shared.lag()::time),
                        row.present(),
                        Optional.ofNullable(row.holder()).filter(holder -> leases.getOrDefault(holder, false)),
                        row.present() ? Instant.now() : row.seenAt(),
                        counts.getOrDefault(row.name(), 0L),
                        row.missed()))
                .toList();
    }

    /**
     * Ends a subscription that is gone for good: its events are no longer kept for it, and its dead letters are removed.
     *
     * @throws NoSuchElementException if there is no such subscription
     * @throws IllegalStateException if a live instance still subscribes it
     */
    public void retire(String name) {
        SubscriptionRow row = find(name);
        long lag = shared.lag().events(List.of(row.ahead()));
        long removed = shared.subscriptions()
                .retire(name)
                .orElseThrow(() -> new IllegalStateException(
                        "Subscription '" + Text.line(name) + "' cannot be retired while an instance subscribes it"));
        log.warn(
                "Subscription '{}' is retired, with a lag of {} events and {} dead letters",
                Text.line(name),
                lag,
                removed);
    }

    /**
     * Has a subscription handle events again, from the first in the log that occurred at this time or later. A handler that takes
     * effect once takes effect again. The replay begins when the handlers that are running have ended, and
     * {@link OutboxRelay#whenDrained()} waits for it.
     *
     * @throws NoSuchElementException if there is no such subscription
     */
    public void replay(String name, Instant from) {
        find(name);
        shared.log()
                .before(Checks.notNull(from, "from"))
                .ifPresent(after -> shared.subscriptions().askForReplay(name, after));
        log.info("Subscription '{}' is to be replayed from {}", Text.line(name), from);
    }

    private SubscriptionRow find(String name) {
        return shared.subscriptions()
                .find(Checks.notBlank(name, "name"))
                .orElseThrow(
                        () -> new NoSuchElementException("There is no durable subscription '" + Text.line(name) + "'"));
    }
}
