package io.domainbus.sync;

import io.domainbus.Health.Lag;
import io.domainbus.Health.OfSource;
import io.domainbus.Health.Problem;
import io.domainbus.support.Failures;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Sums up the partitions of a collection for the bus's health. It is unwell while any of them is out of touch. */
final class Checkup {
    private Checkup() {}

    static <T> OfSource of(String name, List<Replica<T>> replicas, Instant now) {
        List<String> troubles =
                replicas.stream().flatMap(replica -> replica.trouble().stream()).toList();
        String others = troubles.size() > 1 ? ". So are " + (troubles.size() - 1) + " more of its partitions" : "";
        return new OfSource(
                OfSource.Kind.COLLECTION,
                name,
                troubles.stream()
                        .limit(1)
                        .map(first -> new Problem(Problem.Kind.OUT_OF_TOUCH, now, first + others))
                        .toList(),
                Lag.NONE,
                replicas.stream()
                        .flatMap(replica -> replica.status().sources().stream())
                        .flatMap(source -> source.lastHeard().stream())
                        .max(Comparator.naturalOrder()));
    }

    /** Says why a partition that is not following its backend is not. */
    static String explain(PartitionId id, SyncStatus status, boolean heldUp) {
        Optional<Throwable> error = Stream.concat(
                        status.sources().stream().flatMap(source -> source.lastError().stream()),
                        status.nextAttempt().isPresent() || status.sources().isEmpty()
                                ? status.lastError().stream()
                                : Stream.empty())
                .findFirst();
        return "'" + id + "' is out of date: "
                + error.map(Failures::summary).orElseGet(() -> withoutError(status, heldUp));
    }

    private static String withoutError(SyncStatus status, boolean heldUp) {
        if (heldUp) {
            return "the bus does not take its events";
        } else if (status.sources().isEmpty()) {
            return "it is waiting for its store, or for the bus to take its earlier events";
        }
        return status.sources().stream().anyMatch(source -> source.state() == SourceStatus.State.COMPLETED)
                ? "its stream has ended"
                : "its backend or its store does not answer";
    }
}
