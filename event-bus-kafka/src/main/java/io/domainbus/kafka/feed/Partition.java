package io.domainbus.kafka.feed;

import io.domainbus.UndecodableEvent;
import io.domainbus.kafka.client.Versions;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Progress;
import io.domainbus.spi.Track;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One partition, while a subscription reads it here. It steers the consumer to what the track wants, and keeps the last page
 * that came, since the track may have room for only a part. A position is an offset. For the polling thread.
 */
final class Partition {
    private static final Duration LOOK_AHEAD = Duration.ofMillis(500);

    final TopicPartition id;
    final Track track;

    private final Seat seat;
    private final Consumer<byte[], byte[]> consumer;
    private final @Nullable String topicId;
    private final Skips skips;
    private Page page = new Page(0, List.of(), 0);

    /** The consumer's next record comes after this position. */
    private long fetched;

    /** Up to this position the records have been counted, so that going back counts none twice. */
    private long counted;

    private long missedUpTo = -1;
    private long hurryUntil = System.nanoTime();
    private long lastLookAhead = System.nanoTime();

    /** Set while the track is being offered a page, and so for good if that throws. */
    private boolean spoilt;

    private volatile boolean full;
    private volatile long lag;

    Partition(
            TopicPartition id,
            Bookmark start,
            Seat seat,
            Versions versions,
            Consumer<byte[], byte[]> consumer,
            BooleanSupplier held) {
        this.id = id;
        this.seat = seat;
        this.consumer = consumer;
        topicId = seat.topicId;
        skips = new Skips(seat, versions);
        Progress from = skips.inherit(start, id, consumer);
        counted = from.read();
        seekAfter(from.settled());
        track = seat.recipient.open(from, seat.settings.maxInFlight(), new Judge(seat, held));
    }

    /** Offers the track what it wants of the page, and lets the consumer fetch only if it wants something else. */
    void steer() {
        long after = track.wanted();
        if (page.covers(after)) {
            spoilt = true;
            track.offer(after, page.eventsAfter(after), page.upTo());
            spoilt = false;
            after = track.wanted();
            if (after != page.upTo() || page.upTo() < counted) {
                hurryUntil = System.nanoTime() + Track.PATIENCE.toNanos();
            }
        }
        full = after == Track.NOTHING;
        if (full || page.covers(after) || isFutileToGoAhead(after)) {
            consumer.pause(List.of(id));
        } else {
            if (after != fetched) {
                seekAfter(after);
            }
            consumer.resume(List.of(id));
        }
    }

    /** Returns whether the track is working off a backlog, and so may want more at any moment. */
    boolean isInAHurry() {
        return System.nanoTime() - hurryUntil < 0;
    }

    /** For any thread. */
    boolean isFull() {
        return full;
    }

    /** For any thread. */
    long lag() {
        return lag;
    }

    void measureLag() {
        if (full) { // a paused partition gets no fetch that would say where it ends; this asks without waiting
            consumer.endOffsets(List.of(id), Duration.ZERO);
        }
        long end = fetched + consumer.currentLag(id).orElse(0);
        lag = Math.max(0, end - track.progress().read()) + track.status().inFlight();
    }

    void read(ConsumerRecords<byte[], byte[]> polled) {
        List<Envelope> events = new ArrayList<>();
        String stream = id.toString();
        long upTo = fetched;
        for (ConsumerRecord<byte[], byte[]> record : polled.records(id)) {
            Envelope envelope = seat.topic.format().read(stream, record, type -> skips.note(type, record.offset()));
            if (envelope != null) {
                events.add(envelope);
                if (!seat.topic.format().isFor(seat.recipient, envelope)) {
                    skips.note(envelope.encoded().name(), record.offset());
                }
            }
            if (record.offset() > counted) {
                count(envelope);
            }
            upTo = record.offset();
        }
        OffsetAndMetadata next = polled.nextOffsets().get(id); // lies past the markers of transactions too
        turnPage(events, next == null ? upTo : Math.max(upTo, next.offset() - 1));
    }

    /** Says that the broker has removed the records that were to come next, and goes on with the first that it has. */
    void skipTo(long first) {
        long from = Math.max(fetched, missedUpTo) + 1;
        if (from < first) {
            missedUpTo = first - 1;
            seat.tally.missed.addAndGet(first - from);
            seat.reportLoss(
                    "has missed up to %d records of partition %d: the broker removed the offsets %d to %d before"
                                    .formatted(first - from, id.partition(), from, missedUpTo)
                            + " they were handled");
        }
        turnPage(List.of(), first - 1);
        seekAfter(first - 1);
    }

    /** Returns null if the track's progress cannot be trusted. */
    @Nullable
    Bookmark bookmark() {
        return spoilt ? null : new Bookmark(track.progress(), topicId, skips.soFar());
    }

    boolean isQuiet() {
        return track.status().inFlight() == 0;
    }

    /**
     * While it reads again for an aggregate that fell behind, the track asks in between for new records. If there are none, going
     * there would only drop what has been fetched, and wait for the broker. So it looks just now and then.
     */
    private boolean isFutileToGoAhead(long after) {
        if (after <= fetched || !isInAHurry()) {
            return false;
        } else if (System.nanoTime() - lastLookAhead < LOOK_AHEAD.toNanos()) {
            OptionalLong lag = consumer.currentLag(id);
            return lag.isPresent() && fetched + lag.getAsLong() <= after;
        }
        lastLookAhead = System.nanoTime();
        return false;
    }

    private void count(@Nullable Envelope envelope) {
        if (envelope == null) {
            seat.tally.skipped.incrementAndGet();
        } else if (seat.topic.format().isFor(seat.recipient, envelope)
                && envelope.event() instanceof UndecodableEvent) {
            seat.tally.undecodable.incrementAndGet();
        }
    }

    private void turnPage(List<Envelope> events, long upTo) {
        if (upTo > fetched) {
            page = new Page(fetched, events, upTo);
            fetched = upTo;
            counted = Math.max(counted, upTo);
        }
    }

    private void seekAfter(long position) {
        consumer.seek(id, position + 1);
        fetched = position;
    }

    /** All the events that lie after one position and up to another. */
    private record Page(long after, List<Envelope> events, long upTo) {
        boolean covers(long position) {
            return after <= position && position < upTo;
        }

        List<Envelope> eventsAfter(long position) {
            return position == after
                    ? events
                    : events.stream().filter(each -> each.position() > position).toList();
        }
    }

    private record Judge(Seat seat, BooleanSupplier held) implements Track.Reader {
        @Override
        public Track.Verdict judge(Envelope envelope) {
            return seat.topic.format().isFor(seat.recipient, envelope) ? Track.Verdict.TAKE : Track.Verdict.SKIP;
        }

        @Override
        public boolean holds() {
            return !seat.leaving && held.getAsBoolean();
        }

        /** Only an exception can end a consumer's poll early, so the polls are short instead. */
        @Override
        public void wake() {}
    }
}
