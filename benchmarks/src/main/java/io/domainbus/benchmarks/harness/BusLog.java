package io.domainbus.benchmarks.harness;

import ch.qos.logback.classic.Logger;
import org.slf4j.LoggerFactory;

/** The log of the bus, for runs whose failures are injected. */
public final class BusLog {
    private BusLog() {}

    /** Keeps its lines off the console. The levels stay enabled, so the bus still does the work of logging. */
    public static void discard() {
        ((Logger) LoggerFactory.getLogger("io.domainbus")).setAdditive(false);
    }
}
