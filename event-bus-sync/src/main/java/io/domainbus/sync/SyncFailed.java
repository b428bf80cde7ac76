package io.domainbus.sync;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Part of a sync failed and will be tried again. A notice, not a record: it is not stored, and not repeated if the bus
 * refuses it. Its aggregate is not that of {@link BatchApplied}, so a failing alert cannot park those events.
 *
 * @param source the source's name as in {@link SourceStatus}, or "store" or "bus"
 * @param error the failure's type and message, on one line
 * @param attempt how many times in a row this part has failed
 */
@EventName("domainbus.sync.failed")
public record SyncFailed(
        EventMetadata metadata,
        String collection,
        @Nullable String partition,
        String source,
        String error,
        int attempt,
        Instant nextAttempt)
        implements DomainEvent {}
