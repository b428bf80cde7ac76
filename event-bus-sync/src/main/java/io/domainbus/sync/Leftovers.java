package io.domainbus.sync;

import io.domainbus.sync.support.Alarm;
import io.domainbus.sync.support.Serial;

/** Publishes the events that an earlier run left unsettled in partitions which may never be opened again. */
final class Leftovers {
    private final Host<?> host;
    private final Reporter reporter;
    private final Serial serial;
    private final Alarm retry;
    private int failures;

    private Leftovers(Host<?> host) {
        this.host = host;
        this.reporter = new Reporter(host.settings(), new PartitionId(host.name(), null));
        this.serial = new Serial(host.settings().scheduler(), host.writers(), () -> {});
        this.retry = new Alarm(host.settings().scheduler(), serial);
    }

    static void publish(Host<?> host) {
        Leftovers leftovers = new Leftovers(host);
        leftovers.serial.execute(leftovers::flush);
    }

    private void flush() {
        try {
            for (String key : host.settings().store().unsettledPartitions(host.name())) {
                host.flush(new PartitionId(host.name(), key));
            }
        } catch (RuntimeException error) {
            if (!host.isStopped()) {
                retry.set(reporter.storeFailed(error, ++failures), this::flush);
            }
        }
    }
}
