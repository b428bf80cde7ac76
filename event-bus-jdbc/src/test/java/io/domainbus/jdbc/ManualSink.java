package io.domainbus.jdbc;

import io.domainbus.DomainEvent;
import io.domainbus.EventSink;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A sink whose calls the test ends. */
final class ManualSink implements EventSink {
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();

    @Override
    public CompletionStage<Void> publishAndSettle(List<? extends DomainEvent> events) {
        Call call = new Call(List.copyOf(events), new CompletableFuture<>());
        calls.add(call);
        return call.stage();
    }

    Call next() {
        Await.until("the sink is called", () -> !calls.isEmpty());
        return calls.remove();
    }

    boolean hasCalls() {
        return !calls.isEmpty();
    }

    record Call(List<DomainEvent> events, CompletableFuture<Void> stage) {
        void settle() {
            stage.complete(null);
        }
    }
}
