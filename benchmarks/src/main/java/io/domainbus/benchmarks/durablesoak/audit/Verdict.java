package io.domainbus.benchmarks.durablesoak.audit;

import io.domainbus.benchmarks.durablesoak.service.Subscriber;
import org.jspecify.annotations.Nullable;

/** What an entry of the journal is, given the one before it of the same subscriber and account. */
public enum Verdict {
    IN_ORDER("handled in order"),
    /** The later events have to follow again, or the next entry is a gap. */
    REPEAT("went back to repeat events, in handlers that may"),
    /** A call that was running when its process lost the subscription may end after its repeat elsewhere. */
    OVERTAKEN("ended after their repeat on the new holder"),
    /** A handler outside the stores' transactions may get events that were read before the database went back. */
    BEFORE_FAIL_OVER("were read before a fail-over, and ran ahead of what the replica had"),
    GAP("came after a gap: an event is LOST or REORDERED"),
    TWICE("took effect TWICE, or LATE");

    private final String meaning;

    Verdict(String meaning) {
        this.meaning = meaning;
    }

    static Verdict of(Entry entry, @Nullable Place before, long lastFailOver) {
        Subscriber subscriber = Subscriber.named(entry.subscriber());
        long expected = before == null ? 1 : before.version() + 1;
        if (before == null && entry.priorRelease() < subscriber.since()) {
            return IN_ORDER; // a new name is owed the events from its own release's first
        } else if (subscriber.takesEffectOnce()) {
            return entry.version() == expected ? IN_ORDER : entry.version() < expected ? TWICE : GAP;
        } else if (before != null && entry.process() != before.process() && entry.started() < before.started()) {
            return OVERTAKEN;
        } else if (entry.version() <= expected) {
            return entry.version() == expected ? IN_ORDER : REPEAT;
        }
        return entry.written() <= lastFailOver ? BEFORE_FAIL_OVER : GAP;
    }

    boolean isViolation() {
        return this == GAP || this == TWICE;
    }

    /** An entry that is set aside does not count as a delivery, so its event is still owed. */
    boolean isSetAside() {
        return this == OVERTAKEN || this == BEFORE_FAIL_OVER;
    }

    public String meaning() {
        return meaning;
    }
}
