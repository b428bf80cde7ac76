package io.domainbus.core.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EncodedEvent;
import io.domainbus.EventMetadata;
import io.domainbus.core.source.Line.Entry;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Progress;
import io.domainbus.spi.Track;
import io.domainbus.spi.Track.Verdict;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A stream, a reader and a subscription around a ledger, on one thread. It checks each event as it is handled. */
final class LedgerModel {
    private static final int HEAVIEST = 5;

    private final Random random;
    private final int limit;
    private final List<Envelope> stream = new ArrayList<>();
    private final Map<String, Aggregate> aggregates = new TreeMap<>();
    private final List<Entry> awaitingFollowUps = new ArrayList<>();
    private final Set<Entry> spoilt = new HashSet<>();
    private final Map<Long, Integer> indexes = new HashMap<>();
    private Ledger ledger;
    private Progress saved = Progress.upTo(0);

    /** An event is named after the version that takes it, unless "both" or "none" do. */
    private String version = "old";

    private static final class Aggregate {
        final Deque<Entry> lane = new ArrayDeque<>();
        int events;
        int next;

        /** The earliest of its events that may be repeated. */
        int repeatable = Integer.MAX_VALUE;

        boolean stuck;
    }

    LedgerModel(Random random, int limit) {
        this.random = random;
        this.limit = limit;
        ledger = new Ledger(saved, limit);
    }

    void append(String aggregateId, String name, boolean heavy) {
        byte[] data = new byte[heavy ? 4_096 * random.nextInt(HEAVIEST) : 0];
        EncodedEvent encoded = new EncodedEvent(EventMetadata.of(aggregateId, 1), name, data);
        stream.add(new Envelope("log", stream.size() + 1, encoded, Map.of(), () -> {
            throw new AssertionError("A ledger decodes nothing");
        }));
        Aggregate aggregate = aggregate(aggregateId);
        if (!name.equals("none")) {
            indexes.put((long) stream.size(), aggregate.events++);
        }
    }

    /** Offers a page, which may start early as one does that others share. Returns false if none is wanted. */
    boolean read() {
        long wanted = ledger.wanted();
        if (wanted == Track.NOTHING || wanted >= stream.size()) {
            return false;
        }
        int after = (int) Math.max(0, wanted - (random.nextInt(4) == 0 ? random.nextInt(20) : 0));
        int upTo = (int) Math.min(stream.size(), wanted + 1 + random.nextInt(2 * limit));
        List<Envelope> page = stream.subList(after, upTo);
        ledger.take(after, page, page.stream().map(this::judge).toList(), upTo)
                .forEach(entry -> aggregate(entry.line.aggregateId).lane.add(entry));
        assertThat(held().mapToInt(entry -> entry.weight).sum()).as("weight").isLessThan(limit + HEAVIEST);
        assertThat(ledger.progress().marks()).hasSizeLessThanOrEqualTo(limit);
        return true;
    }

    private Verdict judge(Envelope envelope) {
        String name = envelope.encoded().name();
        return name.equals("none")
                ? Verdict.SKIP
                : name.equals("both") || name.equals(version) ? Verdict.TAKE : Verdict.LEAVE;
    }

    /** Makes an attempt at the aggregate's next event. Returns whether there was one, and it succeeded. */
    boolean attempt(String aggregateId, boolean withFollowUp) {
        Aggregate aggregate = aggregate(aggregateId);
        aggregate.lane.removeIf(entry -> entry.cut);
        Entry entry = aggregate.lane.peek();
        if (entry == null) {
            return false;
        }
        entry.started = true;
        if (aggregate.stuck) {
            return false;
        }
        int index = indexes.get(aggregate.lane.remove().position());
        assertThat(index)
                .as("the next event of " + aggregateId)
                .isBetween(Math.min(aggregate.next, aggregate.repeatable), aggregate.next);
        aggregate.next = index + 1;
        if (withFollowUp) {
            awaitingFollowUps.add(entry);
        } else {
            ledger.finish(entry);
        }
        return true;
    }

    void endFollowUp(boolean settled) {
        if (awaitingFollowUps.isEmpty()) {
            return;
        }
        Entry entry = awaitingFollowUps.remove(random.nextInt(awaitingFollowUps.size()));
        if (settled) {
            ledger.finish(entry);
        } else {
            Aggregate aggregate = aggregate(entry.line.aggregateId);
            aggregate.repeatable = Math.min(aggregate.repeatable, indexes.get(entry.position()));
            spoilt.add(entry);
            ledger.spoil(entry);
        }
    }

    void stick(String aggregateId, boolean stuck) {
        aggregate(aggregateId).stuck = stuck;
    }

    boolean shed() {
        return ledger.shed();
    }

    boolean repeatSpoilt() {
        return ledger.cutSpoilt();
    }

    void pause() {
        ledger.cutWaiting();
        aggregates.values().forEach(aggregate -> aggregate.lane.forEach(ledger::cutFrom));
    }

    void save() {
        Progress progress = ledger.progress();
        saved = Progress.parse(progress.read(), progress.marksAsText());
    }

    void handOver() {
        pause();
        settleFollowUps();
        assertThat(ledger.inFlight()).as("in flight").isZero();
        save();
        version = version.equals("old") ? "new" : "old";
        restart();
    }

    void crash() {
        aggregates.values().forEach(aggregate -> aggregate.repeatable = 0);
        restart();
    }

    private void restart() {
        aggregates.values().forEach(aggregate -> aggregate.lane.clear());
        awaitingFollowUps.clear();
        spoilt.clear();
        ledger = new Ledger(saved, limit);
    }

    /** Goes on without a fault, and hands over only for events that were left. Every aggregate that is not stuck must end. */
    void drain() {
        settleFollowUps();
        for (int steps = 0; step() || !hasEnded(); steps++) {
            assertThat(steps).as("steps").isLessThan(20 * stream.size() + 100);
        }
        if (aggregates.values().stream().noneMatch(aggregate -> aggregate.stuck)) {
            assertThat(ledger.progress()).isEqualTo(Progress.upTo(stream.size()));
            save();
        }
    }

    private boolean step() {
        boolean moved = false;
        for (String aggregateId : aggregates.keySet()) {
            moved |= attempt(aggregateId, false);
        }
        if (moved || shed() || read() || repeatSpoilt()) {
            return true;
        } else if (ledger.left() > 0) {
            handOver();
            return !hasEnded() || aggregates.values().stream().noneMatch(aggregate -> aggregate.stuck);
        }
        return false;
    }

    private boolean hasEnded() {
        return aggregates.values().stream().allMatch(each -> each.stuck || each.next == each.events);
    }

    private void settleFollowUps() {
        while (!awaitingFollowUps.isEmpty()) {
            endFollowUp(true);
        }
    }

    private Stream<Entry> held() {
        return Stream.of(
                        aggregates.values().stream().flatMap(aggregate -> aggregate.lane.stream()),
                        awaitingFollowUps.stream(),
                        spoilt.stream())
                .flatMap(entries -> entries)
                .filter(entry -> !entry.cut);
    }

    private Aggregate aggregate(String id) {
        return aggregates.computeIfAbsent(id, any -> new Aggregate());
    }
}
