package io.domainbus.benchmarks.wide;

import io.domainbus.benchmarks.harness.Tick;

/** The template from which {@link Routing} defines as many event types as it needs. */
final class ClonedTick extends Tick {
    ClonedTick(Tick tick) {
        super(tick);
    }
}
