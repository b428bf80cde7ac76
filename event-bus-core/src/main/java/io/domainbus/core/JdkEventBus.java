package io.domainbus.core;

import io.domainbus.BusScheduler;
import io.domainbus.core.support.JdkScheduler;

/**
 * The event bus on the JDK's own threads, for any host. It needs nothing but the api and SLF4J. Async handlers run on
 * event loops of its own, one for each processor.
 */
public final class JdkEventBus extends EngineBus {

    private JdkEventBus(Builder settings, BusScheduler scheduler, Runnable releaseThreads) {
        super(settings, scheduler, releaseThreads);
    }

    /** Returns a bus with the default settings. */
    public static JdkEventBus create() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Collects a bus's settings. Not thread-safe. */
    public static final class Builder extends BusBuilder<Builder> {
        private Builder() {}

        @Override
        public JdkEventBus build() {
            BusScheduler supplied = suppliedScheduler();
            if (supplied != null) {
                return new JdkEventBus(this, supplied, () -> {});
            }
            JdkScheduler own = new JdkScheduler(false);
            return new JdkEventBus(this, own, own::close);
        }
    }
}
