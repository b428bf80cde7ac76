package io.domainbus.jdbc;

import io.domainbus.DeadLetters;
import io.domainbus.jdbc.log.SubscriptionRow;
import io.domainbus.jdbc.relay.Shared;
import io.domainbus.spi.DurableSubscriptions;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The durable subscriptions of all instances. Safe to use from any thread; each call blocks. */
public final class StoredSubscriptions implements DurableSubscriptions {
    private static final Logger log = LoggerFactory.getLogger(StoredSubscriptions.class);

    private final Shared shared;
    private final DeadLetters letters;

    StoredSubscriptions(Shared shared, DeadLetters letters) {
        this.shared = shared;
        this.letters = letters;
    }

    /** Returns every name that has been subscribed on a bus with a relay, and not retired. */
    public List<StoredSubscription> list() {
        Map<String, Long> counts = letters.countsBySubscription();
        return shared.standings().stream()
                .map(standing -> {
                    SubscriptionRow row = standing.row();
                    return new StoredSubscription(
                            row.name(),
                            standing.lag().events(),
                            standing.lag().time(),
                            row.present(),
                            standing.holder(),
                            row.present() ? Instant.now() : row.seenAt(),
                            counts.getOrDefault(row.name(), 0L),
                            row.missed());
                })
                .toList();
    }

    @Override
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

    /** {@inheritDoc} {@link OutboxRelay#whenDrained()} waits for it. */
    @Override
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
