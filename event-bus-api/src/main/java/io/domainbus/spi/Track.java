package io.domainbus.spi;

import io.domainbus.Registration;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One subscription's way through one stream of events, while this instance reads the stream for it. The reader asks what
 * is {@link #wanted}, {@linkplain #offer offers} it, and saves the {@link #progress} now and then. The track does the rest:
 * it bounds memory, keeps each aggregate's order, and goes back for an aggregate that it had to leave behind.
 *
 * <p>One thread at a time asks and offers. The other methods are for any thread, and none blocks.
 */
public interface Track extends Registration {
    /** What {@link #wanted} returns while there is no room. */
    long NOTHING = Long.MIN_VALUE;

    /** How often to ask again while there is no room, also without having been woken. */
    Duration PATIENCE = Duration.ofMillis(50);

    /** Returns the position after which to read, or {@link #NOTHING}. It may lie before what has been offered. */
    long wanted();

    /**
     * Offers all the events that lie after one position and up to another, in order. The track takes what it needs and has
     * room for. If this throws, close the track and open another from the saved progress.
     */
    void offer(long after, List<Envelope> events, long upTo);

    /** Returns what a later track can go on from. It stays right after a close. */
    Progress progress();

    Status status();

    /** Completes the sentence "It is …" with what its unfinished events are waiting for. */
    String explain();

    /** Starts nothing more, and takes back the events that wait for their turn or for a retry. */
    void pause();

    /** Goes on after a pause, also after one that {@link Reader#holds} has caused. */
    void resume();

    /** Pauses for good, and waits for nothing. A handler that is running goes on. */
    @Override
    void close();

    /**
     * A track's counts.
     *
     * @param passed events that it has finished or skipped
     * @param inFlight events that it has taken, and that have not settled with all their follow-ups. At 0 the track is
     *     quiet, as a closed one always is
     * @param retrying aggregates of the subscription that wait for a retry
     * @param left aggregates that wait at an event which was {@linkplain Verdict#LEAVE left} to another instance
     */
    record Status(long passed, int inFlight, int retrying, int left) {}

    /** What becomes of an event. */
    enum Verdict {
        TAKE,
        /** The subscription has no use for it. */
        SKIP,
        /** Another instance must handle it. It stays unfinished, with the rest of its aggregate. */
        LEAVE
    }

    /** The source's side of a track. No method may block. */
    interface Reader {
        /** Called within {@link #offer}, on its thread. */
        Verdict judge(Envelope envelope);

        /** Returns whether the stream is certainly still this instance's. If not, the track pauses. */
        boolean holds();

        /** Returns the tenure of a track that is being opened, if the stream's store can check one. */
        default @Nullable Tenure tenure() {
            return null;
        }

        /** Hears that the track wants more, or has become quiet. */
        void wake();
    }
}
