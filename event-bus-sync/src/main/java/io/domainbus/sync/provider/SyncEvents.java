package io.domainbus.sync.provider;

import io.domainbus.DomainEvent;
import io.domainbus.spi.LibraryEvents;
import io.domainbus.sync.BatchApplied;
import io.domainbus.sync.SyncFailed;
import java.util.List;

/** Tells codecs of the events that a sync publishes. */
public final class SyncEvents implements LibraryEvents {
    @Override
    public List<Class<? extends DomainEvent>> types() {
        return List.of(BatchApplied.class, SyncFailed.class);
    }
}
