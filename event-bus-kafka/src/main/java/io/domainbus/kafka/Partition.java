package io.domainbus.kafka;

import io.domainbus.kafka.Lane.Entry;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A partition while this instance has it: what has been read of it, and what may be committed. On the polling thread. */
final class Partition {
    final TopicPartition id;
    final Backlog.Share share;
    /** The last offset that the broker has confirmed. */
    long committed = Cursor.NOWHERE;

    private final Backlog backlog;
    private final Cursor cursor = new Cursor();
    private long cutOffAt = Long.MAX_VALUE;
    private boolean paused;

    Partition(TopicPartition id, Backlog backlog) {
        this.id = id;
        this.backlog = backlog;
        share = backlog.open(id.partition());
    }

    /** Puts its part of a poll into the backlog, giving turns from {@code firstTurn} on. Returns the next turn. */
    long read(ConsumerRecords<String, byte[]> poll, RecordFormat format, long firstTurn) {
        List<ConsumerRecord<String, byte[]>> records = poll.records(id);
        OffsetAndMetadata next = poll.nextOffsets().get(id);
        if (records.isEmpty() && next == null) {
            return firstTurn;
        }
        List<Entry> entries = new ArrayList<>(records.size());
        int skipped = 0;
        for (ConsumerRecord<String, byte[]> record : records) {
            if (cursor.needs(record.offset(), Attributes.aggregateOf(record))) {
                Received event = format.read(record);
                if (event == null) {
                    skipped++;
                } else {
                    entries.add(new Entry(event, record.offset(), event.bytes(), firstTurn + entries.size()));
                }
            }
        }
        backlog.add(share, entries, skipped);
        // Only now do the records count as taken, so that an error above cannot lead to their being committed.
        cursor.reached(next == null ? Cursor.NOWHERE : next.offset());
        return firstTurn + entries.size();
    }

    /** Pauses, resumes or moves the consumer as the backlog requires. Returns whether the partition is paused. */
    boolean steer(Consumer<?, ?> consumer, long byteLimit) {
        boolean full = backlog.checkFull(share, byteLimit, cursor::leaveGap);
        if (full && !paused) {
            consumer.pause(List.of(id));
        } else if (paused && !full) {
            consumer.resume(List.of(id));
        }
        paused = full;
        if (cursor.steer(aggregateId -> backlog.holds(share, aggregateId))) {
            consumer.seek(id, cursor.position());
        }
        return paused;
    }

    void cutOff() {
        cutOffAt = Math.min(cutOffAt, backlog.cutOff(share));
    }

    /** Returns the offset before which every record is settled, or {@link Cursor#NOWHERE} if none has been read. */
    long settledUpTo() {
        return Math.min(Math.min(cursor.oldestUntaken(), cutOffAt), backlog.oldest(share));
    }
}
