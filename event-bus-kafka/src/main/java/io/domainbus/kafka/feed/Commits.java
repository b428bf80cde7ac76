package io.domainbus.kafka.feed;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.OffsetMetadataTooLarge;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/**
 * Commits a member's progress. A commit that fails loses nothing: the next covers it, or the records come again.
 *
 * <p>A commit that succeeds also proves that the group still has this member, and will for a session's length. A consumer that
 * is cut off learns only later that its partitions have moved, so events start only while that proof is fresh.
 */
final class Commits {
    private final Consumer<?, ?> consumer;
    private final FeedLog log;
    private final long sessionNanos;
    private Map<TopicPartition, OffsetAndMetadata> committed = Map.of();
    private int metadataLimit = Bookmark.LIMIT;
    private boolean underWay;
    private boolean failing;
    private boolean lapsed;
    private volatile long confirmed = System.nanoTime();

    Commits(Consumer<?, ?> consumer, Duration session, FeedLog log) {
        this.consumer = consumer;
        this.log = log;
        sessionNanos = session.toNanos();
    }

    /** Returns whether the member certainly still has its partitions. For any thread. */
    boolean isMember() {
        return System.nanoTime() - confirmed < sessionNanos;
    }

    /** Hears that the group has just handed out the partitions. */
    void assigned() {
        confirmed = System.nanoTime();
        committed = Map.of();
    }

    /** Does not wait. The answer comes on the polling thread, in a later poll. */
    void start(Collection<Partition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> offsets = underWay ? Map.of() : offsets(partitions, metadataLimit);
        long sent = System.nanoTime();
        boolean member = isMember();
        if (!lapsed && !member && !partitions.isEmpty()) {
            log.warn("starts no further event until its group confirms that it still has its partitions");
        }
        lapsed = !member;
        if (offsets.isEmpty() || (offsets.equals(committed) && sent - confirmed < sessionNanos / 4)) {
            return;
        }
        underWay = true;
        consumer.commitAsync(offsets, (answered, error) -> {
            underWay = false;
            if (error == null) {
                committed = offsets;
                confirmed = sent - confirmed > 0 ? sent : confirmed;
                failing = false;
            } else if (error instanceof OffsetMetadataTooLarge) {
                dropMetadata();
            } else if (!failing && !(error instanceof RebalanceInProgressException)) {
                log.warn("could not commit its offsets, and will keep trying", error);
                failing = true;
            }
        });
    }

    /**
     * Makes the last commit of partitions that are being given up.
     *
     * @return false if a rebalance is in the way and the caller {@code mayRetry}: it is to poll, and call again
     */
    @CanIgnoreReturnValue
    boolean finish(Collection<Partition> partitions, boolean mayRetry) {
        try {
            try {
                commitNow(partitions);
            } catch (OffsetMetadataTooLarge refused) {
                dropMetadata();
                commitNow(partitions);
            }
        } catch (KafkaException error) {
            if (mayRetry && error instanceof RebalanceInProgressException) {
                return false;
            }
            log.warn("could not commit its last offsets, so some events will be delivered again", error);
        }
        return true;
    }

    private void commitNow(Collection<Partition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> offsets = offsets(partitions, metadataLimit);
        if (!offsets.isEmpty() && (underWay || !committed.entrySet().containsAll(offsets.entrySet()))) {
            consumer.commitSync(offsets, Member.BROKER_PATIENCE);
        }
    }

    private void dropMetadata() {
        metadataLimit = 0;
        log.warn("commits plain offsets, since the broker's offset.metadata.max.bytes is below " + Bookmark.LIMIT
                + ". What is finished beyond an offset will be repeated when its partition moves, and a new version"
                + " cannot go back for what an old one has skipped");
    }

    static Map<TopicPartition, OffsetAndMetadata> offsets(Collection<Partition> partitions, int metadataLimit) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        for (Partition partition : partitions) {
            Bookmark bookmark = partition.bookmark();
            if (bookmark != null) {
                offsets.put(partition.id, bookmark.toCommit(metadataLimit));
            }
        }
        return offsets;
    }
}
