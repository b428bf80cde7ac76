package io.domainbus.contract;

import static io.domainbus.contract.Events.label;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.domainbus.DomainEvent;
import io.domainbus.EventHandler;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A handler that records its calls by {@linkplain Events label}, and that a test can make wait or fail. */
public final class Probe {
    private final Queue<String> started = new ConcurrentLinkedQueue<>();
    private final Queue<String> completed = new ConcurrentLinkedQueue<>();
    private final Map<String, CompletableFuture<Void>> gates = new ConcurrentHashMap<>();
    private final Map<String, AtomicInteger> failuresLeft = new ConcurrentHashMap<>();
    private volatile EventHandler<DomainEvent> action = event -> {};

    /** Makes the calls for these events wait until they are released. */
    public Probe hold(String... labels) {
        Stream.of(labels).forEach(label -> gates.put(label, new CompletableFuture<>()));
        return this;
    }

    public void release(String label) {
        gates.get(label).complete(null);
    }

    public void releaseAll() {
        gates.keySet().forEach(this::release);
    }

    /** Makes the calls for these events fail until the probe is healed. */
    public Probe fail(String... labels) {
        Stream.of(labels).forEach(label -> failTimes(label, Integer.MAX_VALUE));
        return this;
    }

    public Probe failTimes(String label, int times) {
        failuresLeft.put(label, new AtomicInteger(times));
        return this;
    }

    public void heal() {
        failuresLeft.clear();
    }

    /** Runs the action at the start of each call. */
    public Probe onEach(EventHandler<DomainEvent> action) {
        this.action = action;
        return this;
    }

    /** Runs the action at the start of each call for one event. */
    public Probe on(String label, Runnable action) {
        return onEach(event -> {
            if (label(event).equals(label)) {
                action.run();
            }
        });
    }

    /** Returns every call, retries included. */
    public List<String> started() {
        return List.copyOf(started);
    }

    /** Returns the calls that succeeded. */
    public List<String> completed() {
        return List.copyOf(completed);
    }

    public void handle(DomainEvent event) throws Exception {
        start(event).get();
        finish(label(event));
    }

    public CompletionStage<?> handleAsync(DomainEvent event) throws Exception {
        return start(event).thenRun(() -> finish(label(event)));
    }

    boolean holds() {
        return !gates.isEmpty();
    }

    private CompletableFuture<Void> start(DomainEvent event) throws Exception {
        started.add(label(event));
        action.handle(event);
        return gates.getOrDefault(label(event), completedFuture(null));
    }

    private void finish(String label) {
        if (failuresLeft.getOrDefault(label, new AtomicInteger()).getAndDecrement() > 0) {
            throw new IllegalStateException(label + " failed");
        }
        completed.add(label);
    }
}
