package io.domainbus.sync;

/** One hold on a partition, which is synced while any hold is open. It can still be read after it is closed. */
public interface Partition<T> extends SyncedCollection<T>, AutoCloseable {
    String key();

    /** Lets go. The last hold cancels the streams; rows and state remain. Does not block; closing twice is harmless. */
    @Override
    void close();
}
