package io.domainbus.sync;

import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A test double for one subscriber. It signals whatever the test says, rules or no rules, and counts what it is asked. */
final class FakeStream<I> implements Flow.Publisher<I>, Flow.Subscription {
    final AtomicLong demand = new AtomicLong();
    final AtomicInteger cancels = new AtomicInteger();
    private final Consumer<FakeStream<I>> onDemand;
    private volatile Flow.Subscriber<? super I> subscriber;
    private volatile boolean ended;

    FakeStream() {
        this(stream -> {});
    }

    FakeStream(Consumer<FakeStream<I>> onDemand) {
        this.onDemand = onDemand;
    }

    @Override
    public void subscribe(Flow.Subscriber<? super I> subscriber) {
        this.subscriber = subscriber;
        subscriber.onSubscribe(this);
    }

    @Override
    public void request(long n) {
        if (n <= 0) {
            throw new IllegalArgumentException("A request for " + n + " breaks rule 3.9 of Reactive Streams");
        }
        demand.addAndGet(n);
        onDemand.accept(this);
    }

    @Override
    public void cancel() {
        cancels.incrementAndGet();
    }

    boolean isOver() {
        return ended || cancels.get() > 0;
    }

    boolean isOpen() {
        return subscriber != null && !isOver();
    }

    boolean hasDemand() {
        return isOpen() && demand.get() > 0;
    }

    void emit(I item) {
        demand.decrementAndGet();
        subscriber.onNext(item);
    }

    void fail(Throwable error) {
        ended = true;
        subscriber.onError(error);
    }

    void complete() {
        ended = true;
        subscriber.onComplete();
    }
}
