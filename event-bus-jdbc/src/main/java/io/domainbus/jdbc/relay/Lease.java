package io.domainbus.jdbc.relay;

import io.domainbus.jdbc.log.Instances;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An instance's sign of life, which stands for all the subscriptions that it holds, and its view of the others'. One thread
 * renews it, and any may read it.
 *
 * <p>Invariant: it ends here before its row expires there, since it is counted from before the statement was sent and is a
 * sixth shorter.
 */
final class Lease {
    private static final long LONGEST_BEAT = TimeUnit.SECONDS.toNanos(1);

    final String instance;

    private final Shared shared;
    private final long length;
    private volatile long validUntil = System.nanoTime();
    private volatile @Nullable Roster roster;
    private volatile boolean stale;
    private long nextBeat = validUntil;
    private long lastBeat = validUntil;
    private long inTouchSince = validUntil - Instances.AWAITED.toNanos();

    Lease(Shared shared, String instance) {
        this.shared = shared;
        this.instance = instance;
        length = shared.settings().lease().toNanos();
    }

    boolean holds() {
        return System.nanoTime() - validUntil < 0;
    }

    /** Returns null until it has first been read. */
    @Nullable
    Roster roster() {
        return roster;
    }

    /** Has the roster read again. */
    void distrust() {
        stale = true;
    }

    boolean isStale() {
        return stale;
    }

    /** Renews it if that is due, and returns whether it was. What the new roster says is passed on before the lease counts. */
    boolean renewIfDue(Consumer<Roster> learn) {
        long start = System.nanoTime();
        if (start - nextBeat < 0) {
            return false;
        }
        if (!shared.instances()
                .renew(
                        instance,
                        shared.settings().lease(),
                        shared.codec().types().keySet())) {
            shared.instances().announce();
        }
        long now = System.nanoTime();
        if (now - lastBeat > length / 2) {
            inTouchSince = now;
        }
        lastBeat = now;
        learn.accept(read());
        validUntil = start + length / 6 * 5;
        nextBeat = start + Math.min(LONGEST_BEAT, length / 6);
        return true;
    }

    Roster read() {
        stale = false;
        try {
            Roster read = Roster.read(shared, instance, roster, Duration.ofNanos(System.nanoTime() - inTouchSince));
            roster = read;
            return read;
        } catch (RuntimeException | Error failure) {
            stale = true;
            throw failure;
        }
    }
}
