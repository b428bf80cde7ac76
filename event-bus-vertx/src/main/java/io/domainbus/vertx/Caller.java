package io.domainbus.vertx;

import io.domainbus.Registration;
import org.jspecify.annotations.Nullable;

/** What a bus knows of one thread. Only that thread touches it. */
final class Caller {
    /** Counts the threads that have met this bus, from 0. */
    final long number;

    /** The subscription that this thread is working for, if any. Its calls use the reserve and outlast a drain. */
    @Nullable
    Subscriber source;

    /** 0 outside inline handlers; in one, 1 more than the depth of its event in the chain of follow-ups. */
    int inlineDepth;

    /** Made when an inline handler publishes or fails, so that the common call allocates nothing. */
    @Nullable
    Cascade cascade;

    /** Whether it is inside a supplied executor's {@code execute}. */
    boolean submitting;

    Caller(long number) {
        this.number = number;
    }

    boolean isInHandler() {
        return source != null || inlineDepth > 0;
    }

    Cascade cascade() {
        if (cascade == null) {
            cascade = new Cascade();
        }
        return cascade;
    }

    /** Runs a subscription's task, with none of the MDC that the thread has inherited or been left with. */
    void workFor(Subscriber subscriber, Runnable task) {
        Subscriber outer = source;
        Registration mdc = Contexts.enterMdc(null);
        source = subscriber;
        try {
            task.run();
        } finally {
            source = outer;
            mdc.close();
        }
    }
}
