package io.domainbus.sync;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Wraps a store, so that a test can watch or fail its calls, and pass it off as durable. */
final class FaultyStore implements SyncStore {
    volatile SyncStore real = SyncStore.inMemory();
    volatile Consumer<String> beforeCall = method -> {};
    volatile Consumer<Commit> beforeCommit = commit -> {};
    volatile Consumer<Commit> afterCommit = commit -> {};
    volatile boolean durable;

    @Override
    @SuppressWarnings("unchecked") // the proxy forwards to a partition of this type
    public <T> StoredPartition<T> partition(PartitionId id, Class<T> type) {
        return (StoredPartition<T>) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {StoredPartition.class}, (proxy, method, arguments) -> {
                    beforeCall.accept(method.getName());
                    StoredPartition<T> target = real.partition(id, type);
                    if (arguments != null && arguments[0] instanceof Commit commit) {
                        beforeCommit.accept(commit);
                        boolean committed = target.commit(commit);
                        if (committed) {
                            afterCommit.accept(commit);
                        }
                        return committed;
                    }
                    try {
                        return method.invoke(target, arguments);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                });
    }

    @Override
    public List<String> unsettledPartitions(String collection) {
        beforeCall.accept("unsettledPartitions");
        return real.unsettledPartitions(collection);
    }

    @Override
    public boolean durable() {
        return durable;
    }

    /** Fails every commit that would write a row of that id. */
    void refuse(String id) {
        beforeCommit = commit -> {
            if (Stream.concat(commit.added().stream(), commit.replaced().stream())
                    .anyMatch(row -> row.id().equals(id))) {
                throw new IllegalStateException("disk full");
            }
        };
    }

    void heal() {
        beforeCall = method -> {};
        beforeCommit = commit -> {};
        afterCommit = commit -> {};
    }
}
