package io.domainbus.kafka.feed;

import io.domainbus.spi.Progress;
import io.domainbus.spi.Progress.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * Progress as a commit. The offset is that of the first record that is still needed, so any Kafka tool can read and move it.
 * The metadata says what is finished beyond it, as in {@code domainbus@120:0.s+3}: the offset, the distance to each mark with
 * a plus if its own event is finished, and the distance to the last record read. Distances are in base 36, so that a thousand
 * marks fit.
 */
public final class Bookmark {
    /** The default of the broker's {@code offset.metadata.max.bytes}. */
    static final int LIMIT = 4096;

    private static final int RADIX = 36;

    /** For one more mark and the last distance, however long they are. */
    private static final int RESERVE = 28;

    private static final Pattern STEP = Pattern.compile("\\G([0-9a-z]{1,12})([.+]|$)");

    private Bookmark() {}

    /** If not all marks fit, it says that nothing has been read from the first that does not. That only causes repeats. */
    static OffsetAndMetadata of(Progress progress, int limit) {
        long offset = Math.min(progress.settled(), progress.read()) + 1;
        StringBuilder text = new StringBuilder(prefix(offset));
        if (progress.marks().isEmpty() || text.length() + RESERVE > limit) {
            return new OffsetAndMetadata(offset);
        }
        long at = offset;
        long read = progress.read();
        for (Mark mark : progress.marks()) {
            if (text.length() + RESERVE > limit) {
                read = mark.position() - 1;
                break;
            }
            text.append(Long.toString(mark.position() - at, RADIX)).append(mark.finished() ? '+' : '.');
            at = mark.position();
        }
        return new OffsetAndMetadata(
                offset, text.append(Long.toString(read - at, RADIX)).toString());
    }

    /** Metadata that is anybody else's, or was written for another offset, is ignored. */
    public static Progress read(OffsetAndMetadata commit) {
        String prefix = prefix(commit.offset());
        if (commit.metadata().startsWith(prefix)) {
            List<Mark> marks = new ArrayList<>();
            long at = commit.offset();
            for (Matcher step = STEP.matcher(commit.metadata().substring(prefix.length())); step.find(); ) {
                at += Long.parseLong(step.group(1), RADIX);
                if (step.group(2).isEmpty()) {
                    return new Progress(at, marks);
                }
                marks.add(new Mark(at, step.group(2).equals("+")));
            }
        }
        return Progress.upTo(commit.offset() - 1);
    }

    private static String prefix(long offset) {
        return "domainbus@" + offset + ":";
    }
}
