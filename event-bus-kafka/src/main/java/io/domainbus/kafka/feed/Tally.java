package io.domainbus.kafka.feed;

import io.domainbus.spi.Track;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;

/** One subscription's figures, over all the partitions that it has had. Safe to use from any thread. */
final class Tally {
    final AtomicLong undecodable = new AtomicLong();
    final AtomicLong skipped = new AtomicLong();
    final AtomicLong missed = new AtomicLong();

    private final Set<Partition> open = new HashSet<>();
    private long settledBefore;

    synchronized void opened(Partition partition) {
        open.add(partition);
    }

    void closed(Partition partition) {
        long settled = partition.track.status().passed();
        synchronized (this) {
            settledBefore += open.remove(partition) ? settled : 0;
        }
    }

    /** Counts the unfinished records of the partitions that it has here. */
    synchronized long lag() {
        return open.stream().mapToLong(Partition::lag).sum();
    }

    Figures figures() {
        List<Partition> partitions;
        long settled;
        synchronized (this) {
            partitions = List.copyOf(open);
            settled = settledBefore;
        }
        Set<Integer> numbers = new TreeSet<>();
        Set<Integer> paused = new TreeSet<>();
        long pending = 0;
        for (Partition partition : partitions) {
            Track.Status status = partition.track.status();
            pending += status.inFlight();
            settled += status.passed();
            numbers.add(partition.id.partition());
            if (partition.isFull()) {
                paused.add(partition.id.partition());
            }
        }
        return new Figures(numbers, paused, pending, settled, undecodable.get(), skipped.get(), missed.get());
    }
}
