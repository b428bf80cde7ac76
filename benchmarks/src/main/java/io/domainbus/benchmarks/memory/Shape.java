package io.domainbus.benchmarks.memory;

import com.google.common.base.Suppliers;
import io.domainbus.benchmarks.harness.Script;
import io.domainbus.benchmarks.harness.Trial;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/**
 * The traffic of a workload.
 *
 * @param events makes the script, which only the JVM that runs this workload needs
 * @param publishers threads that publish
 * @param batch events in a call
 * @param subscribers how many receive each event
 * @param concurrency aggregates that a subscriber handles at once
 */
public record Shape(Supplier<Script> events, int publishers, int batch, int subscribers, int concurrency) {
    /** Domainbus's default capacity, which every peer that has a bounded buffer gets too. */
    public static final int BUFFER = 1024;

    public static final Shape HAND_OFF = of(() -> Script.uniform(30_000, 10_000));

    /** Returns one publisher that hands single events to one subscriber. */
    public static Shape of(Supplier<Script> events) {
        return new Shape(Suppliers.memoize(events::get), 1, 1, 1, 1);
    }

    public Shape publishers(int count) {
        return new Shape(events, count, batch, subscribers, concurrency);
    }

    public Shape batch(int size) {
        return new Shape(events, publishers, size, subscribers, concurrency);
    }

    public Shape subscribers(int count) {
        return new Shape(events, publishers, batch, count, concurrency);
    }

    public Shape concurrency(int aggregates) {
        return new Shape(events, publishers, batch, subscribers, aggregates);
    }

    public Script script() {
        return events.get();
    }

    /** Returns the set-up of a contender that carries this traffic through a pipe. */
    public Callable<Trial> through(Pipe.Factory pipe) {
        return () -> new DeliveryTrial(this, pipe);
    }
}
