package io.domainbus.sync.paging;

import java.util.Map;

/**
 * Finds out that plain pages have reached the head of a backend which is so busy that no page is ever empty. Now and then
 * the reader repeats a request. In a backlog it gets a page of the same length. At the head it gets a longer one, or
 * newer versions of the same rows, since the first answer was all that there was.
 *
 * <p>A backend may also cut its pages at random, so one such answer proves nothing. It takes several, and an answer that
 * is shorter than the one before counts heavily against them. Used by one thread at a time.
 *
 * @param <K> the update key
 */
public final class HeadProbe<K extends Comparable<K>> {
    private static final int PROOF = 5;
    private static final int FIRST_SHORT_PAGE = 4;
    private static final int SHORT_PAGES_APART = 64;
    private static final int GROWTH = 8;

    /** A page's length, and the greatest key of each of its ids. */
    public record Answer<K>(int length, Map<String, K> keys) {}

    private long pages;
    private long nextFullPage = GROWTH;
    private long shortPages;
    private int longest;
    private int evidence;

    /** Notes a page that moved the cursor, and returns whether to repeat its request. In a backlog that is rare. */
    public boolean suspects(int length) {
        longest = Math.max(longest, length);
        if (++pages == nextFullPage) {
            nextFullPage *= GROWTH;
            return true;
        }
        boolean due = length < longest
                && ++shortPages >= FIRST_SHORT_PAGE
                && (Long.bitCount(shortPages) == 1 || shortPages % SHORT_PAGES_APART == 0);
        return due || evidence > 0;
    }

    /** Compares two answers to one request, and returns whether the second shows a write that the first could not. */
    public boolean grew(Answer<K> first, Answer<K> second) {
        boolean grew = second.length() > first.length()
                || second.keys().entrySet().stream().anyMatch(row -> {
                    K before = first.keys().get(row.getKey());
                    return before != null && before.compareTo(row.getValue()) < 0;
                });
        if (grew) {
            evidence++;
        } else if (second.length() < first.length()) {
            evidence -= PROOF;
        } else if (second.length() == longest && evidence > 0 && first.equals(second)) {
            evidence--;
        }
        return grew;
    }

    public boolean isAtHead() {
        return evidence >= PROOF;
    }
}
