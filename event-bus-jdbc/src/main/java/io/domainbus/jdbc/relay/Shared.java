package io.domainbus.jdbc.relay;

import io.domainbus.EventCodec;
import io.domainbus.Health;
import io.domainbus.jdbc.log.Instances;
import io.domainbus.jdbc.log.Lag;
import io.domainbus.jdbc.log.Log;
import io.domainbus.jdbc.log.OutboxTable;
import io.domainbus.jdbc.log.Standing;
import io.domainbus.jdbc.log.SubscriptionRow;
import io.domainbus.jdbc.log.SubscriptionTable;
import io.domainbus.jdbc.tx.Database;
import io.domainbus.spi.Progress;
import io.domainbus.support.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * What the relays of one {@code JdbcStores} work with.
 *
 * @param process names these stores among all instances; each relay's id starts with it
 * @param furthest the furthest position that any subscription had read when the stores were built
 * @param readFrom the {@link System#nanoTime} by which any relay of schema version 1 has stopped
 */
public record Shared(
        EventCodec codec,
        OutboxTable outbox,
        Log log,
        SubscriptionTable subscriptions,
        Instances instances,
        Lag lag,
        Settings settings,
        String process,
        long furthest,
        long readFrom) {
    /**
     * What the stores' builder says about relays.
     *
     * @param youth how long a relay's new names start at {@code furthest}, and not at the end of the log
     */
    public record Settings(
            Duration pollInterval, int maxInFlight, Duration lease, Duration retention, Duration youth) {}

    /** Asks the database about every subscription. */
    public List<Standing> standings() {
        List<SubscriptionRow> rows = subscriptions.all();
        Map<String, Boolean> leases = instances.leases();
        Map<Progress, Health.Lag> lags = new HashMap<>(); // most are at the same place
        return rows.stream()
                .map(row -> new Standing(
                        row,
                        lags.computeIfAbsent(row.ahead(), lag::of),
                        Optional.ofNullable(row.holder()).filter(holder -> leases.getOrDefault(holder, false))))
                .toList();
    }

    /** Stops the relays of schema version 1, and notes where new names start. */
    public static Shared on(Database database, EventCodec codec, Settings settings) {
        OutboxTable outbox = new OutboxTable(database);
        SubscriptionTable subscriptions = new SubscriptionTable(database);
        Duration untilFenced = outbox.fenceOffVersionOne();
        String host = Objects.requireNonNullElse(System.getenv("HOSTNAME"), "process");
        return new Shared(
                codec,
                outbox,
                new Log(database, codec),
                subscriptions,
                new Instances(database),
                new Lag(database, subscriptions),
                settings,
                "%s:%d:%s"
                        .formatted(
                                Text.clip(host, 64),
                                ProcessHandle.current().pid(),
                                UUID.randomUUID().toString().substring(24)),
                subscriptions.furthest(),
                System.nanoTime() + untilFenced.toNanos());
    }
}
