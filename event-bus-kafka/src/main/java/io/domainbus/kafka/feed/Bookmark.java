package io.domainbus.kafka.feed;

import io.domainbus.spi.Progress;
import io.domainbus.spi.Progress.Mark;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Progress as a commit. The offset is that of the first record that is still needed, so any Kafka tool can read and move it.
 * The metadata says what is finished beyond it, as in {@code domainbus@120:0.s+3}: the offset, the distance to each mark with
 * a plus if its own event is finished, and the distance to the last record read. The topic's id follows after a
 * {@code #}, and each skipped name as in {@code -1x3f@2s}. All but the first number are in base 36, so that a thousand marks fit.
 *
 * @param topicId null if the commit does not say which topic of that name it is for
 * @param skipped the first offset at which each event name was skipped, by the name's hash code
 */
public record Bookmark(Progress progress, @Nullable String topicId, Map<Integer, Long> skipped) {
    /** The default of the broker's {@code offset.metadata.max.bytes}. */
    static final int LIMIT = 4096;

    private static final int RADIX = 36;

    /** For one more mark and the last distance, however long they are. */
    private static final int RESERVE = 28;

    private static final Pattern STEP = Pattern.compile("\\G([0-9a-z]{1,12})([.+]| |$)");
    private static final Pattern TOPIC = Pattern.compile(" #(\\S+)");
    private static final Pattern SKIP = Pattern.compile(" -([0-9a-z]{1,7})@([0-9a-z]{1,12})");

    /** Returns the bookmark of a subscription that starts at an offset. */
    static Bookmark at(long offset) {
        return new Bookmark(Progress.upTo(offset - 1), null, Map.of());
    }

    /** If not all marks fit, it says that nothing has been read from the first that does not. That only causes repeats. */
    OffsetAndMetadata toCommit(int limit) {
        long offset = Math.min(progress.settled(), progress.read()) + 1;
        StringBuilder notes = new StringBuilder(topicId == null ? "" : " #" + topicId);
        skipped.forEach((name, first) -> notes.append(" -")
                .append(Integer.toUnsignedString(name, RADIX))
                .append('@')
                .append(Long.toString(first, RADIX)));
        int room = limit - notes.length() - RESERVE;
        StringBuilder text = new StringBuilder(prefix(offset));
        if (text.length() > room) {
            return new OffsetAndMetadata(offset);
        }
        long at = offset;
        long read = progress.read();
        for (Mark mark : progress.marks()) {
            if (text.length() > room) {
                read = mark.position() - 1;
                break;
            }
            text.append(Long.toString(mark.position() - at, RADIX)).append(mark.finished() ? '+' : '.');
            at = mark.position();
        }
        if (!progress.marks().isEmpty()) {
            text.append(Long.toString(read - at, RADIX));
        }
        return new OffsetAndMetadata(offset, text.append(notes).toString());
    }

    /** Metadata that is anybody else's, or was written for another offset, is ignored. */
    public static Bookmark read(OffsetAndMetadata commit) {
        String prefix = prefix(commit.offset());
        if (!commit.metadata().startsWith(prefix)) {
            return at(commit.offset());
        }
        String text = commit.metadata().substring(prefix.length());
        Map<Integer, Long> skipped = new LinkedHashMap<>();
        for (Matcher skip = SKIP.matcher(text); skip.find(); ) {
            skipped.put((int) Long.parseLong(skip.group(1), RADIX), Long.parseLong(skip.group(2), RADIX));
        }
        Matcher topic = TOPIC.matcher(text);
        return new Bookmark(readProgress(commit.offset(), text), topic.find() ? topic.group(1) : null, skipped);
    }

    private static Progress readProgress(long offset, String text) {
        List<Mark> marks = new ArrayList<>();
        long at = offset;
        for (Matcher step = STEP.matcher(text); step.find(); ) {
            at += Long.parseLong(step.group(1), RADIX);
            if (step.group(2).isBlank()) {
                return new Progress(at, marks);
            }
            marks.add(new Mark(at, step.group(2).equals("+")));
        }
        return Progress.upTo(offset - 1);
    }

    private static String prefix(long offset) {
        return "domainbus@" + offset + ":";
    }
}
