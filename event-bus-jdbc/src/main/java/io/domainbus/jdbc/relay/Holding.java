package io.domainbus.jdbc.relay;

import io.domainbus.spi.Progress;
import io.domainbus.spi.Track;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One unbroken holding of a subscription. The feeder uses its track, and the keeper the rest. */
final class Holding {
    final Track track;
    final History history;
    final long tenure;

    /** Set if the track has thrown, so that it must be opened again. */
    volatile boolean spoilt;

    /** Events that were trimmed before it read them, and have yet to be recorded. */
    final AtomicLong missed = new AtomicLong();

    Progress saved;

    /** The number of the last save that the database has confirmed. */
    long confirmed;

    /** Set when it is to be given up, as soon as the events that have started are finished. */
    volatile boolean yielding;

    /** Since when it has had events that only another instance takes. */
    @Nullable
    Long leavingSince;

    /** Set once an aggregate has reached such an event, and another holder could get past it. */
    boolean passingOn;

    /** Until when it waits for running handlers, to even out the load. */
    @Nullable
    Long balancingUntil;

    Holding(Track track, History history, long tenure, Progress saved) {
        this.track = track;
        this.history = history;
        this.tenure = tenure;
        this.saved = saved;
    }

    boolean isUsable() {
        return !spoilt && !history.broken;
    }

    boolean isQuiet() {
        return track.status().inFlight() == 0;
    }
}
