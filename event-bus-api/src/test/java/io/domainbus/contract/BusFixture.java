package io.domainbus.contract;

import io.domainbus.EventBus;
import java.time.Duration;

/** What the contract suites need of an adapter. Each test gets a new fixture, and closes the buses that it makes. */
public interface BusFixture {
    /** Returns a new bus. A test may ask for several. */
    EventBus create(BusSettings settings);

    /** Lets this much time pass, real or virtual, on every bus made so far, and with it the work that falls due. */
    void pass(Duration time);

    /** Returns whether a handler may block while the test goes on. If not, a handler that gets stuck is async. */
    boolean hasThreads();

    /** Releases what the fixture holds, after the buses have closed. */
    default void close() {}
}
