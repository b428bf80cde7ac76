package io.domainbus.contract;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.domainbus.EventBusException;
import io.domainbus.Registration;
import io.domainbus.spi.DurableDeadLetterQueue;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands in for a database that several buses share: it outlives them, and carries requests between them. */
public final class SharedQueue extends FlakyQueue implements DurableDeadLetterQueue {
    private final List<Owner> owners = new CopyOnWriteArrayList<>();
    private final Map<List<String>, Locks> holders = new ConcurrentHashMap<>();

    /** Ends every lock, as if its holder had lost touch for too long. */
    public void lapseLocks() {
        holders.clear();
    }

    public boolean hasLocks() {
        return !holders.isEmpty();
    }

    @Override
    public Locks locks(String subscription) {
        return new Locks() {
            @Override
            public boolean tryLock(String aggregateId) {
                failIfAsked("tryLock");
                holders.putIfAbsent(List.of(subscription, aggregateId), this);
                return holds(aggregateId);
            }

            @Override
            public boolean holds(String aggregateId) {
                return equals(holders.get(List.of(subscription, aggregateId)));
            }

            @Override
            public void unlock(String aggregateId) {
                holders.remove(List.of(subscription, aggregateId), this);
            }

            @Override
            public void close() {
                holders.values().removeIf(this::equals);
            }
        };
    }

    @Override
    public CompletionStage<Void> askOwner(Request request) {
        return owners.stream()
                .filter(owner -> owner.owns(request))
                .findFirst()
                .map(owner -> owner.carryOut(request))
                .orElseGet(() -> failedFuture(new EventBusException("no owner")));
    }

    @Override
    public Registration serve(Owner owner) {
        owners.add(owner);
        return () -> owners.remove(owner);
    }
}
