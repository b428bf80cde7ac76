package io.domainbus.core.source;

import static java.util.Objects.requireNonNull;

import io.domainbus.spi.Envelope;
import io.domainbus.spi.Progress;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate's unfinished events in one stream. A line is behind when it has left events in the stream: it then lets
 * new ones pass too, and is filled by reading again. Guarded by its window.
 */
final class Line {
    final String aggregateId;

    /** The events that have been taken, in order. Those that have started come first. */
    final Deque<Entry> entries = new ArrayDeque<>(2);

    /** Where the events begin that it has left in the stream; null unless it is behind. */
    Progress.@Nullable Mark rest;

    /** While it is behind: up to this position it has left nothing. */
    long scanned;

    /** Whether it waits at an event that another instance must handle. */
    boolean left;

    /** Whether it takes its events from the page that is being offered. */
    boolean filling;

    Line(String aggregateId) {
        this.aggregateId = aggregateId;
    }

    /** Returns whether it is behind, and has used up what it had. */
    boolean isDry() {
        return rest != null && !left && (entries.isEmpty() || entries.getLast().spoilt);
    }

    Progress.Mark mark() {
        return entries.isEmpty()
                ? requireNonNull(rest)
                : new Progress.Mark(entries.getFirst().position(), false);
    }

    /** An event that has been taken, and is not finished. */
    static final class Entry {
        final Line line;
        final Envelope envelope;
        final int weight;
        boolean started;

        /** Set when it is left in the stream after all. */
        volatile boolean cut;

        /** Set when a follow-up can no longer settle. It then stays unfinished, until it is read again. */
        boolean spoilt;

        Entry(Line line, Envelope envelope) {
            this.line = line;
            this.envelope = envelope;
            weight = envelope.weight();
        }

        long position() {
            return envelope.position();
        }
    }
}
