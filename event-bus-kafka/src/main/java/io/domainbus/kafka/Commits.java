package io.domainbus.kafka;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/** Commits what is settled. A commit that fails loses nothing: the next covers it, or the records come again. */
final class Commits {
    private final Consumer<?, ?> consumer;
    private final FeedLog log;
    private boolean underWay;
    private boolean failing;

    Commits(Consumer<?, ?> consumer, FeedLog log) {
        this.consumer = consumer;
        this.log = log;
    }

    /** Does not wait. The answer comes on the polling thread, in a later poll. */
    void start(Collection<Partition> partitions) {
        Map<Partition, Long> due = underWay ? Map.of() : due(partitions);
        if (due.isEmpty()) {
            return;
        }
        underWay = true;
        consumer.commitAsync(offsets(due), (offsets, error) -> {
            underWay = false;
            if (error == null) {
                due.forEach((partition, offset) -> partition.committed = offset);
                failing = false;
            } else if (!failing && !(error instanceof RebalanceInProgressException)) {
                log.warn("could not commit its offsets, and will keep trying", error);
                failing = true;
            }
        });
    }

    /** Makes the last commit of partitions that are being given up. */
    void finish(Collection<Partition> partitions, Duration limit) {
        Map<Partition, Long> due = due(partitions);
        try {
            if (!due.isEmpty()) {
                consumer.commitSync(offsets(due), limit);
            }
        } catch (KafkaException error) {
            log.warn("could not commit its last offsets, so some events will be delivered again", error);
        }
    }

    private static Map<Partition, Long> due(Collection<Partition> partitions) {
        Map<Partition, Long> due = new HashMap<>();
        for (Partition partition : partitions) {
            long offset = partition.settledUpTo();
            if (offset != partition.committed) {
                due.put(partition, offset);
            }
        }
        return due;
    }

    private static Map<TopicPartition, OffsetAndMetadata> offsets(Map<Partition, Long> due) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        due.forEach((partition, offset) -> offsets.put(partition.id, new OffsetAndMetadata(offset)));
        return offsets;
    }
}
