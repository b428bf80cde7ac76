package io.domainbus.spi;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How far a subscription has come in a stream. An aggregate's events finish in order, so one position stands for all that
 * is left of it, however much that is.
 *
 * @param read every event up to this position is finished, except as the marks say
 * @param marks one for each aggregate that is not finished, in rising order
 */
public record Progress(long read, List<Mark> marks) {
    /**
     * The later events of the aggregate that has an event at this position are unfinished.
     *
     * @param finished whether that event itself is finished
     */
    public record Mark(long position, boolean finished) {}

    public Progress {
        marks = marks.stream().sorted(Comparator.comparingLong(Mark::position)).toList();
    }

    /** Returns the progress of a subscription that has finished everything up to a position, and nothing else. */
    public static Progress upTo(long position) {
        return new Progress(position, List.of());
    }

    /**
     * Reads what {@link #marksAsText} wrote.
     *
     * @throws NumberFormatException if it is anything else
     */
    public static Progress parse(long read, String marks) {
        return new Progress(
                read,
                Stream.of(marks.split(",", -1))
                        .filter(mark -> !mark.isEmpty())
                        .map(mark -> new Mark(Long.parseLong(mark.replace("+", "")), mark.endsWith("+")))
                        .toList());
    }

    /** Returns the marks as in {@code 12,40+}, where a plus says that the event itself is finished. */
    public String marksAsText() {
        return marks.stream()
                .map(mark -> mark.position + (mark.finished ? "+" : ""))
                .collect(Collectors.joining(","));
    }

    /** Returns the position up to which the stream is no longer needed. */
    public long settled() {
        return marks.isEmpty() ? read : marks.get(0).position - 1;
    }
}
