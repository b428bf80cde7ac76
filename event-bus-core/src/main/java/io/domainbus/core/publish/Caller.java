package io.domainbus.core.publish;

import org.jspecify.annotations.Nullable;

/** How far one thread is in a bus's inline handlers. Only that thread touches it. */
final class Caller {
    /** Counts the threads that have met this bus, from 0. */
    final long number;

    /** 0 outside inline handlers; in one, 1 more than the depth of its event in the chain of follow-ups. */
    int inlineDepth;

    /** Made when an inline handler publishes or fails, so that the common call allocates nothing. */
    @Nullable
    Cascade cascade;

    Caller(long number) {
        this.number = number;
    }

    boolean isInline() {
        return inlineDepth > 0;
    }

    Cascade cascade() {
        if (cascade == null) {
            cascade = new Cascade();
        }
        return cascade;
    }
}
