package io.domainbus.jdbc.relay;

import static java.util.Objects.requireNonNull;

import io.domainbus.EventCodec;
import io.domainbus.Health;
import io.domainbus.jdbc.log.Fence;
import io.domainbus.jdbc.log.Instances.Declaration;
import io.domainbus.jdbc.log.SubscriptionRow;
import io.domainbus.jdbc.tx.StoredText;
import io.domainbus.spi.Envelope;
import io.domainbus.spi.Recipient;
import io.domainbus.spi.Track;
import io.domainbus.support.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One subscription of this instance: what it declares, which events it takes, and whether it is held here now. The keeper
 * changes it; other threads read the volatile fields.
 */
final class Seat implements Track.Reader {
    private static final Duration TIME_TO_LET_GO = Duration.ofSeconds(10);

    final Recipient recipient;
    final Declaration declaration;

    /** Completes once the name is in the database, or the attempt has failed. */
    final CompletableFuture<Void> recorded = new CompletableFuture<>();

    /** Completes once another instance may go on, or the database has had its time. */
    final CompletableFuture<Void> left = new CompletableFuture<>();

    /** Where the name starts if it has no row, or is on every instance. */
    long start;

    volatile @Nullable Holding holding;

    /** That of the latest holding, which is set before its track is opened. Null if it is on every instance. */
    @Nullable
    Fence fence;

    /** The instance that is to hold it next, if any is preferred. */
    @Nullable
    String heir;

    /** Set when events have been trimmed before it read them, or passed over for want of the version that takes them. */
    volatile Health.@Nullable Problem loss;

    /** Events that earlier holdings have passed. */
    volatile long passedBefore;

    /** A row that it has taken and is about to replay, and up to which position the marks are gone. */
    @Nullable
    SubscriptionRow replaying;

    long unmarked;

    /** When it may next be given away to even out the load. */
    long nextBalancing = System.nanoTime();

    private final EventCodec codec;
    private final Map<String, Class<?>> types;
    private final Lease lease;
    private final Runnable wakeFeeder;
    private final Runnable wakeKeeper;
    private volatile boolean leaving;

    Seat(Recipient recipient, long start, EventCodec codec, Lease lease, Runnable wakeFeeder, Runnable wakeKeeper) {
        this.recipient = recipient;
        this.start = start;
        this.codec = codec;
        this.lease = lease;
        this.wakeFeeder = wakeFeeder;
        this.wakeKeeper = wakeKeeper;
        types = codec.types();
        declaration = new Declaration(
                lease.instance,
                StoredText.key(recipient.name()),
                Set.copyOf(recipient.options().formerNames()),
                types.keySet().stream()
                        .filter(name -> recipient.takes(requireNonNull(types.get(name))))
                        .collect(Collectors.toSet()),
                types.keySet());
    }

    /** Returns whether it has a row, and so runs on one instance at a time. */
    boolean isShared() {
        return !recipient.options().isOnEveryInstance();
    }

    boolean isLeaving() {
        return leaving;
    }

    /** Starts nothing more, and lets go once the events that have started are finished. */
    void leave() {
        leaving = true;
        Holding held = holding;
        if (held != null) {
            held.track.pause();
        }
        wake();
    }

    /** As {@link #leave}, without waiting for them. */
    void abandon() {
        leave();
        Holding held = holding;
        if (held != null) {
            held.track.close();
        }
    }

    /** Stops feeding it, and forgets the progress that has not been saved. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // only the keeper writes it
    void drop(Holding held) {
        held.track.close();
        holding = null;
        passedBefore = passedBefore + held.track.status().passed();
    }

    @Override
    public Track.Verdict judge(Envelope envelope) {
        String name = envelope.encoded().name();
        boolean known = types.containsKey(name);
        if (known ? declaration.takes().contains(name) : codec.knows(name) && recipient.takes(envelope)) {
            return Track.Verdict.TAKE;
        }
        known |= codec.knows(name);
        Roster roster = requireNonNull(lease.roster());
        if (!isShared()) {
            return known || roster.isKnownElsewhere(name) ? Track.Verdict.SKIP : Track.Verdict.TAKE;
        }
        for (Declaration other : roster.awaited(declaration.key()).toList()) {
            if (other.takes().contains(name)) {
                return Track.Verdict.LEAVE;
            }
            known |= other.knows().contains(name);
        }
        if (known && loss == null && roster.wasTaken(declaration.key(), name)) {
            loss = new Health.Problem(
                    Health.Problem.Kind.MISSED_EVENTS,
                    Instant.now(),
                    "It passes over the events '%s', which only a version that has crashed takes. If that returns, replay it from %s"
                            .formatted(name, envelope.encoded().metadata().occurredAt()));
        }
        return known ? Track.Verdict.SKIP : Track.Verdict.TAKE;
    }

    @Override
    public boolean holds() {
        return !isShared() || lease.holds();
    }

    @Override
    public @Nullable Fence tenure() {
        return fence;
    }

    @Override
    public void wake() {
        Holding held = holding;
        if (leaving && (held == null || held.isQuiet())) {
            var unused = left.completeOnTimeout(null, TIME_TO_LET_GO.toMillis(), TimeUnit.MILLISECONDS);
        }
        (leaving || (held != null && held.yielding) ? wakeKeeper : wakeFeeder).run();
    }

    @Override
    public String toString() {
        return "Subscription '" + Text.line(recipient.name()) + "'";
    }
}
