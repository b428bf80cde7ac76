package io.domainbus.core.source;

import io.domainbus.core.source.Line.Entry;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Progress;
import io.domainbus.spi.Progress.Mark;
import io.domainbus.spi.Track;
import io.domainbus.spi.Track.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows which of a stream's events one subscription has yet to finish, in bounded memory, and decides what to read next.
 * Guarded by its window.
 *
 * <p>Invariant: an event up to {@code read} is finished, unless it is an entry of its aggregate's line, lies in the rest
 * of a line that is behind, or belongs to the aggregate of an {@code unresolved} mark.
 */
final class Ledger {
    /** A line that is behind may take so many at least, however many lines there are. */
    private static final int LEAST_SHARE = 16;

    private final int limit;
    private final Map<String, Line> lines = new HashMap<>();
    private final Set<Line> behind = new HashSet<>();

    /** The saved marks whose events have not been read yet. Until then their aggregates are unknown, and nothing new starts. */
    private final NavigableMap<Long, Mark> unresolved = new TreeMap<>();

    private long read;
    private int weight;
    private int inFlight;
    private long passed;

    Ledger(Progress from, int limit) {
        this.limit = limit;
        read = from.read();
        from.marks().forEach(mark -> unresolved.put(mark.position(), mark));
    }

    /** Returns whether a read would be worth its cost. */
    boolean isHalfEmpty() {
        return weight <= limit / 2;
    }

    /** Returns the position after which it needs to read next. */
    long wanted() {
        if (!unresolved.isEmpty()) {
            return unresolved.firstKey() - 1;
        }
        long wanted = weight < limit && lines.size() < limit ? read : Long.MAX_VALUE;
        for (Line line : behind) {
            wanted = line.isDry() && weight < limit ? Math.min(wanted, line.scanned) : wanted;
        }
        return wanted == Long.MAX_VALUE ? Track.NOTHING : wanted;
    }

    /** Returns the entries that it has made of a page. Each event comes with its verdict. */
    List<Entry> take(long after, List<Envelope> events, List<Verdict> verdicts, long upTo) {
        List<Entry> taken = new ArrayList<>();
        behind.forEach(line -> line.filling = line.isDry() && line.scanned >= after);
        long end = upTo;
        for (int i = 0; i < events.size(); i++) {
            Envelope event = events.get(i);
            if (event.position() > read && !(mayGoOn(after) && weight < limit && lines.size() < limit)) {
                end = event.position() - 1;
                break;
            }
            Line line = lineOf(event);
            if ((line != null && line.rest != null)
                    ? line.filling && event.position() > line.scanned
                    : event.position() > read) {
                place(event, verdicts.get(i), taken);
            }
            read = Math.max(read, event.position());
        }
        reached(after, end);
        return taken;
    }

    private boolean mayGoOn(long after) {
        return after <= read && unresolved.isEmpty();
    }

    private @Nullable Line lineOf(Envelope event) {
        Mark mark = unresolved.isEmpty() ? null : unresolved.remove(event.position());
        Line line = lines.get(event.aggregateId());
        if (mark != null && line == null) {
            line = lines.computeIfAbsent(event.aggregateId(), Line::new);
            fallBehind(line, mark);
            line.filling = true;
        }
        return line;
    }

    private void place(Envelope event, Verdict verdict, List<Entry> taken) {
        if (verdict == Verdict.SKIP) {
            passed++;
            return;
        }
        Line line = lines.computeIfAbsent(event.aggregateId(), Line::new);
        boolean hasRoom = line.rest == null
                || (weight < limit && (line.entries.size() < Math.max(LEAST_SHARE, share()) || line.isDry()));
        if (verdict == Verdict.LEAVE || !hasRoom) {
            fallBehind(line, new Mark(event.position(), false));
            line.left = verdict == Verdict.LEAVE;
            return;
        }
        Entry entry = new Entry(line, event);
        line.entries.add(entry);
        weight += entry.weight;
        inFlight++;
        taken.add(entry);
        if (line.rest != null) {
            line.rest = new Mark(event.position(), true);
        }
    }

    /** Notes that everything between two positions has been seen. */
    private void reached(long after, long end) {
        Long missing = unresolved.higherKey(after);
        if (missing != null && missing <= end) { // the stream has lost it, so any later event may be its aggregate's
            read = missing;
            unresolved.tailMap(missing).clear();
        } else if (mayGoOn(after)) {
            read = Math.max(read, end);
        }
        for (Line line : List.copyOf(behind)) {
            line.scanned = line.filling ? Math.max(line.scanned, end) : line.scanned;
            if (line.filling && line.scanned >= read) {
                line.rest = null;
                behind.remove(line);
                forgetIfDone(line);
            }
        }
    }

    private void fallBehind(Line line, Mark rest) {
        line.rest = rest;
        line.scanned = rest.finished() ? rest.position() : rest.position() - 1;
        line.filling = false;
        behind.add(line);
    }

    /** Returns how many events each line may have, so that half the room is left. */
    private int share() {
        return limit / 2 / Math.max(1, lines.size());
    }

    /** Makes room for other aggregates, where those that it has cannot move. Returns whether it cut any entry. */
    boolean shed() {
        return weight > limit / 4 * 3 && cutBeyond(Math.max(1, share()), true);
    }

    /** Leaves in the stream whatever has not started. */
    void cutWaiting() {
        cutBeyond(0, false);
    }

    private boolean cutBeyond(int kept, boolean byWeight) {
        int before = inFlight;
        for (Line line : lines.values()) {
            long size = line.entries.stream()
                    .mapToLong(entry -> byWeight ? entry.weight : 1)
                    .sum();
            while (size > kept && !line.entries.getLast().started && !(byWeight && line.entries.size() == 1)) {
                size -= byWeight ? line.entries.getLast().weight : 1;
                cutFrom(line.entries.getLast());
            }
        }
        return inFlight < before;
    }

    /** Leaves an entry in the stream, with all that follows it in its line. */
    void cutFrom(Entry first) {
        while (!first.cut) {
            Entry last = first.line.entries.getLast();
            fallBehind(first.line, new Mark(last.position(), false)); // first, so that a full heap cannot lose it
            first.line.entries.removeLast();
            last.cut = true;
            release(last);
            first.line.left = false;
        }
    }

    void finish(Entry entry) {
        if (!entry.cut) {
            entry.line.entries.removeFirstOccurrence(entry);
            release(entry);
            passed++;
            forgetIfDone(entry.line);
        }
    }

    void spoil(Entry entry) {
        if (!entry.cut) {
            entry.spoilt = true;
            inFlight--;
        }
    }

    /** Leaves spoilt entries in the stream, in each line that has no other that has started. Returns whether it cut any. */
    boolean cutSpoilt() {
        int before = weight;
        for (Line line : lines.values()) {
            Entry first = line.entries.peek();
            if (first != null && first.spoilt && line.entries.stream().allMatch(each -> each.spoilt || !each.started)) {
                cutFrom(first);
            }
        }
        return weight < before;
    }

    boolean hasSpoilt() {
        return lines.values().stream().flatMap(line -> line.entries.stream()).anyMatch(entry -> entry.spoilt);
    }

    private void release(Entry entry) {
        weight -= entry.weight;
        inFlight -= entry.spoilt ? 0 : 1;
    }

    private void forgetIfDone(Line line) {
        if (line.entries.isEmpty() && line.rest == null) {
            lines.remove(line.aggregateId);
        }
    }

    Progress progress() {
        return new Progress(
                read,
                Stream.concat(
                                unresolved.values().stream(),
                                lines.values().stream().map(Line::mark))
                        .toList());
    }

    int inFlight() {
        return inFlight;
    }

    long passed() {
        return passed;
    }

    int left() {
        return (int) behind.stream().filter(line -> line.left).count();
    }
}
