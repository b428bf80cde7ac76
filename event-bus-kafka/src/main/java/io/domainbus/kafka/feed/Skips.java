package io.domainbus.kafka.feed;

import io.domainbus.kafka.client.Versions;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Progress;
import io.domainbus.spi.Progress.Mark;
import io.domainbus.spi.Track;
import io.domainbus.support.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;

/**
 * The event names that a subscription has skipped in one partition. They go from member to member in its {@link Bookmark}, so
 * that a version which takes one can go back for what was skipped since it was deployed. For the polling thread.
 */
final class Skips {
    /** So many fit in a commit. Beyond that, the name that has gone unseen for longest is forgotten. */
    private static final int MOST_NAMES = 200;

    private static final int MOST_MARKS = 1000;

    private final Seat seat;
    private final Versions versions;
    private final Map<Integer, Long> skipped = new LinkedHashMap<>(16, 0.75f, true);

    Skips(Seat seat, Versions versions) {
        this.seat = seat;
        this.versions = versions;
    }

    /** Takes over the last reader's skips, and returns its progress less the events that this version wants of them. */
    Progress inherit(Bookmark from, TopicPartition id, Consumer<?, ?> consumer) {
        Map<Integer, Long> owed = new HashMap<>();
        from.skipped().forEach((name, first) -> (versions.takes(name) ? owed : skipped).put(name, first));
        if (owed.isEmpty()) {
            return from.progress();
        }
        // Another process of this version may have started a little earlier, and not have joined yet.
        Instant deployed = seat.processStart.minus(seat.settings.youth());
        OffsetAndTimestamp sinceStart = consumer.offsetsForTimes(
                        Map.of(id, deployed.toEpochMilli()), Member.BROKER_PATIENCE)
                .get(id);
        return sinceStart == null || sinceStart.offset() > from.progress().read()
                ? from.progress()
                : reopen(from.progress(), id, Math.max(sinceStart.offset(), Collections.min(owed.values())), owed);
    }

    void note(String name, long offset) {
        skipped.merge(name.hashCode(), offset, Math::min);
        if (skipped.size() > MOST_NAMES) {
            skipped.remove(skipped.keySet().iterator().next());
        }
        if (versions.deprivesAnother(name.hashCode())) {
            seat.reportLoss("passes over the events '%s', which only another running version of it takes"
                    .formatted(Text.line(name)));
        }
    }

    Map<Integer, Long> soFar() {
        return new LinkedHashMap<>(skipped);
    }

    /**
     * Marks each aggregate as unfinished from its first owed event. Its later events then come again, so it ends on its newest.
     * What the search does not reach in time counts as unread, which only causes more repeats.
     */
    private Progress reopen(Progress progress, TopicPartition id, long start, Map<Integer, Long> owed) {
        Map<String, Mark> marks = new HashMap<>();
        long next = start;
        long deadline = System.nanoTime() + Member.BROKER_PATIENCE.toNanos();
        Consumer<byte[], byte[]> scout = seat.topic.newConsumer(null, Versions.none());
        try {
            scout.assign(List.of(id));
            scout.seek(id, start);
            while (next <= progress.read() && marks.size() < MOST_MARKS && System.nanoTime() - deadline < 0) {
                for (ConsumerRecord<byte[], byte[]> record : scout.poll(Track.PATIENCE)) {
                    Envelope event = seat.topic.format().read(id.toString(), record);
                    if (event != null
                            && event.position()
                                    >= owed.getOrDefault(event.encoded().name().hashCode(), Long.MAX_VALUE)) {
                        marks.putIfAbsent(event.aggregateId(), new Mark(event.position(), false));
                    }
                }
                next = scout.position(id, Member.BROKER_PATIENCE);
            }
        } finally {
            scout.close(CloseOptions.timeout(Duration.ZERO));
        }
        long read = Math.min(progress.read(), next - 1);
        Progress reopened = new Progress(
                read,
                Stream.concat(progress.marks().stream(), marks.values().stream())
                        .filter(mark -> mark.position() <= read)
                        .toList());
        if (!reopened.equals(progress)) {
            seat.log.info(
                    "goes back in partition %d for events that another version has skipped".formatted(id.partition()));
        }
        return reopened;
    }
}
