package io.domainbus.sync;

/** A collection that is being synced, until its engine closes. */
public interface SyncedCollection<T> extends CollectionView<T>, SyncControl {}
