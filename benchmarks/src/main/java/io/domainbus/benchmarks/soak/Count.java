package io.domainbus.benchmarks.soak;

import java.util.Locale;

/** What a run counts, to show which paths it took. */
enum Count {
    HANDLED_CALMLY,
    HANDLED_AMID_FAULTS,
    HANDLED_INLINE,
    DROPPED,
    REPORTED_AT_CLOSE,
    FAILED_ATTEMPTS,
    TIMEOUTS,
    HANGS,
    FOLLOW_UPS,
    COPIES_PUBLISHED,
    EVENTS_WITH_CONTEXT,
    DEAD_LETTERS,
    PARKED_LETTERS,
    LETTERS_REMOVED,
    DISCARDS,
    STORE_FAILURES,
    CALLS_THAT_WAITED,
    EVENTS_SETTLED,
    EVENTS_REFUSED,
    EVENTS_IN_DOUBT,
    SUBSCRIPTIONS_CLOSED,
    BUSES_DRAINED,
    BUSES_CLOSED_IN_FLIGHT;

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
