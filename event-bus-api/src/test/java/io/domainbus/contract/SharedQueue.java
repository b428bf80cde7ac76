package io.domainbus.contract;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.domainbus.DurableDeadLetterQueue;
import io.domainbus.EventBusException;
import io.domainbus.Registration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands in for a database that several buses share: it outlives them, and carries requests between them. */
public final class SharedQueue extends FlakyQueue implements DurableDeadLetterQueue {
    private final List<Owner> owners = new CopyOnWriteArrayList<>();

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
