package io.domainbus.benchmarks.kafka;

import io.domainbus.EventCodec;
import io.domainbus.benchmarks.harness.Tick;
import java.util.function.Consumer;

/** A way to get a topic's events to a handler. */
interface Reader extends AutoCloseable {
    /** Starts to read from the beginning, in a new group and on other threads, until the result is closed. */
    AutoCloseable start(Topic topic, EventCodec codec, Consumer<Tick> handler);

    @Override
    default void close() {}
}
