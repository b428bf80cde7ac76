package io.domainbus.sync;

import io.domainbus.support.Checks;
import java.time.Duration;

/**
 * How far behind the cursor a write can still become visible, and so how much a repair reads again. It is asked on
 * a pool thread before each pass. If it throws, as the built-in ones do for another kind of key, only the repair fails.
 */
@FunctionalInterface
public interface RepairWindow {
    /** Returns the cursor after which to read, given the newest one. */
    Cursor startBefore(Cursor newest);

    /** For update keys that are instants: reads every entity that is at most this much older. */
    static RepairWindow of(Duration span) {
        Duration beyond = Checks.positive(span, "window").plusMillis(1);
        return newest -> new Cursor(UpdateKey.of(newest.updateKey().asInstant().minus(beyond)), newest.id());
    }

    /** For update keys that are numbers: reads every entity whose key is at most this much less. */
    static RepairWindow of(int span) {
        long beyond = Checks.atLeast(1, span, "window") + 1L;
        return newest -> new Cursor(UpdateKey.of(newest.updateKey().asLong() - beyond), newest.id());
    }
}
