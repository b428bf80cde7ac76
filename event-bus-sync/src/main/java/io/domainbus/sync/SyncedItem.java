package io.domainbus.sync;

import java.util.Optional;

/** A single value that is being synced, until its engine closes. */
public interface SyncedItem<T> extends SyncControl {
    /** Returns the latest value, or nothing before the first. It reads the store, and blocks if the store does. */
    Optional<T> get();
}
