package io.domainbus.sync.paging;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One poll of a backend that lists what was updated since some time. A pass is one run through the pages. If they are
 * cut by offset, a row that leaves an earlier page hides one on a later page, so a round repeats its pass until
 *
 * <ul>
 *   <li>a pass has one page, or is the same as the pass before, which shows that no row was hidden, or
 *   <li>on a backend that is never still, two more passes in a row have found no row that the earlier ones missed.
 * </ul>
 *
 * <p>Only then does {@code since} move, to the backend's time at the round's start less the overlap. That time is
 * estimated from below, by the newest timestamp that has been seen and the time that has passed here since then. Our clock
 * may jump, so {@code since} stops just past that timestamp, and each newer one starts the estimate afresh.
 *
 * @param newest null until a row has been seen
 * @param began our time at the round's start; null between rounds
 * @param calmPasses how many passes in a row have missed nothing; -1 if the present one is not going to count
 * @param token of the next page; null between passes
 */
public record Round(
        Instant since,
        @Nullable Sighting newest,
        @Nullable Instant began,
        int calmPasses,
        long previousDigest,
        long digest,
        @Nullable String token) {
    private static final int CALM_PASSES = 2;
    private static final String ABSENT = "-";

    /** A timestamp, and our time when it was first seen. */
    public record Sighting(Instant timestamp, Instant seen) {
        /** Backends that count in seconds cut off the rest. */
        private static final Duration JUST_PAST = Duration.ofSeconds(1);

        /** Returns up to when the backend's writes are all visible at that time of ours. The future counts as the present. */
        Instant settledAt(Instant now, Duration overlap) {
            Instant backendsNow = min(timestamp, seen).plus(Duration.between(seen, now));
            return min(backendsNow.minus(overlap), timestamp.plus(JUST_PAST));
        }
    }

    /**
     * What one request brought.
     *
     * @param newest the greatest timestamp, or null if the page is empty
     * @param digest of the ids and timestamps, in order
     * @param next the token of the next page, or null after the last
     */
    public record Page(
            Instant asked,
            Instant answered,
            @Nullable Instant newest,
            long digest,
            @Nullable String next) {}

    /** Reverses {@link #encode}. Null stands for the very first round. */
    public static Round decode(@Nullable String text) {
        if (text == null) {
            return resting(Instant.EPOCH, null);
        }
        String[] parts = text.split(" ", 8);
        return new Round(
                Instant.parse(parts[0]),
                parts[1].equals(ABSENT) ? null : new Sighting(Instant.parse(parts[1]), Instant.parse(parts[2])),
                parts[3].equals(ABSENT) ? null : Instant.parse(parts[3]),
                Integer.parseInt(parts[4]),
                Long.parseLong(parts[5]),
                Long.parseLong(parts[6]),
                parts.length == 8 ? parts[7] : null);
    }

    /** Folds a value into a digest. */
    public static long mix(long digest, long value) {
        long mixed = (digest + value + 1) * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 29);
    }

    public String encode() {
        String sighting = newest == null ? ABSENT + " " + ABSENT : newest.timestamp + " " + newest.seen;
        String fixed = Stream.of(since, sighting, began, calmPasses, previousDigest, digest)
                .map(part -> Objects.toString(part, ABSENT))
                .collect(Collectors.joining(" "));
        return token == null ? fixed : fixed + " " + token;
    }

    public boolean isOver() {
        return began == null;
    }

    /**
     * Returns what follows the page.
     *
     * @param oldestNews the least timestamp among the page's rows that had not been seen before
     */
    public Round after(Page page, @Nullable Instant oldestNews, Duration overlap) {
        Instant start = began == null ? page.asked() : began;
        Sighting latest = newestAfter(page);
        Instant nextSince = latest == null ? since : max(since, latest.settledAt(start, overlap));
        // A row that is newer than that was not missed: the next round asks for it in any case.
        int calm = oldestNews != null && oldestNews.isBefore(nextSince) ? -1 : calmPasses;
        long sum = mix(digest, page.digest());
        if (page.next() != null) {
            return new Round(since, latest, start, calm, previousDigest, sum, page.next());
        }
        boolean complete = token == null || sum == previousDigest || calm + 1 == CALM_PASSES;
        return complete ? resting(nextSince, latest) : new Round(since, latest, start, calm + 1, sum, 0, null);
    }

    private static Round resting(Instant since, @Nullable Sighting newest) {
        return new Round(since, newest, null, -1, 0, 0, null);
    }

    private @Nullable Sighting newestAfter(Page page) {
        Instant timestamp = page.newest();
        if (timestamp != null && (newest == null || timestamp.isAfter(newest.timestamp))) {
            return new Sighting(timestamp, page.answered());
        }
        return newest;
    }

    private static Instant max(Instant a, Instant b) {
        return a.isBefore(b) ? b : a;
    }

    private static Instant min(Instant a, Instant b) {
        return a.isBefore(b) ? a : b;
    }
}
