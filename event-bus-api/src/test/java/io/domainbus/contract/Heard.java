package io.domainbus.contract;

import static io.domainbus.contract.Events.label;

import io.domainbus.BusObserver;
import io.domainbus.DeadLetter;
import io.domainbus.DomainEvent;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** An observer that notes what it hears, with events by {@linkplain Events label}. */
final class Heard implements BusObserver {
    final Queue<String> unrouted = new ConcurrentLinkedQueue<>();
    final Queue<String> dropped = new ConcurrentLinkedQueue<>();
    final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    final Queue<Duration> retryDelays = new ConcurrentLinkedQueue<>();
    final Queue<DeadLetter> letters = new ConcurrentLinkedQueue<>();

    @Override
    public void onUnrouted(DomainEvent event) {
        unrouted.add(label(event));
    }

    @Override
    public void onDropped(String subscription, DomainEvent event) {
        dropped.add(label(event));
    }

    @Override
    public void onFailure(String subscription, DomainEvent event, Throwable error) {
        failures.add(error);
    }

    @Override
    public void onRetry(String subscription, DomainEvent event, Throwable error, int retry, Duration delay) {
        retryDelays.add(delay);
    }

    @Override
    public void onDeadLetter(DeadLetter letter) {
        letters.add(letter);
    }
}
