package io.domainbus.sync;

import io.domainbus.EventMetadata;
import io.domainbus.spi.Backoff;
import io.domainbus.support.Failures;
import io.domainbus.sync.source.Supervisor;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the log, the status and the bus of one partition's failures. Used by one thread at a time. */
final class Reporter implements Supervisor.Reports {
    private static final Logger log = LoggerFactory.getLogger(SyncEngine.class);

    private final Settings settings;
    private final PartitionId id;
    private long reported;
    private int expiries;
    private long lastExpiry;
    private volatile @Nullable Throwable lastError;

    Reporter(Settings settings, PartitionId id) {
        this.settings = settings;
        this.id = id;
    }

    Optional<Throwable> lastError() {
        return Optional.ofNullable(lastError);
    }

    /** Reports a failure of the store, and returns how long to back off. */
    Duration storeFailed(Throwable error, int attempt) {
        Duration delay = Backoff.after(attempt);
        report("store", error, attempt, delay);
        return delay;
    }

    @Override
    public void ended(String source) {
        log.warn(
                "Sync of '{}': the stream of {} has ended, so changes no longer arrive. pollNow() reopens it",
                id,
                source);
    }

    @Override
    public Duration failed(String part, Throwable error, int attempt, Duration atLeast) {
        Duration delay = Collections.max(List.of(atLeast, settings.backoff().delayBefore(attempt)));
        report(part, error, attempt, delay);
        return delay;
    }

    /** Reports an expired cursor, and returns the wait before the reload: none, unless cursors keep expiring. */
    Duration expired(String source, Throwable error) {
        long now = settings.scheduler().nanoTime();
        expiries = now - lastExpiry > 2 * settings.longestBackoff().toNanos() ? 1 : expiries + 1;
        lastExpiry = now;
        Duration delay = expiries == 1 ? Duration.ZERO : settings.backoff().delayBefore(expiries - 1);
        report(source, error, expiries, delay);
        return delay;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the bus logs a refusal, and the next failure brings a new notice
    void report(String part, Throwable error, int attempt, Duration delay) {
        lastError = error;
        String summary = Failures.summary(error);
        log.warn(
                "Sync of '{}': {} failed, attempt {}; the next is in {} ms: {}",
                id,
                part,
                attempt,
                delay.toMillis(),
                attempt == 1 ? Failures.stackTrace(error) : summary);
        Clock clock = settings.scheduler().clock();
        EventMetadata metadata = EventMetadata.of("sync-failure:" + id.aggregateId(), ++reported, clock);
        Instant next = metadata.occurredAt().plus(delay);
        settings.bus().publishAsync(new SyncFailed(metadata, id.collection(), id.key(), part, summary, attempt, next));
    }
}
