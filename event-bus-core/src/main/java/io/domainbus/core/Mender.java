package io.domainbus.core;

import io.domainbus.Registration;
import io.domainbus.core.support.EventLog;
import io.domainbus.core.support.HeapSpikes;
import io.domainbus.support.CleanThreads;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Rebuilds the subscriptions of a bus that has a durable source, once a {@linkplain HeapSpikes heap spike} is over. It has a
 * thread of its own, since the spike may have lost any timer or task.
 */
final class Mender implements Registration {
    private static final long INTERVAL = TimeUnit.MILLISECONDS.toNanos(500);

    /** A rebuild waits until so many bytes can be had. */
    private static final int ROOM = 1 << 20;

    private final Subscriptions subscriptions;
    private final EventLog log;
    private final Thread thread = new CleanThreads().newThread("domainbus-mender", this::run);
    private volatile boolean closed;
    private int mended = HeapSpikes.count();

    Mender(Subscriptions subscriptions, EventLog log) {
        this.subscriptions = subscriptions;
        this.log = log;
    }

    void start() {
        thread.setDaemon(true);
        thread.start();
    }

    private void run() {
        while (!closed) {
            try {
                mend();
            } catch (Throwable heapIsStillFull) {
                // The count still differs, so it tries again.
            }
            boolean unused = Thread.interrupted();
            LockSupport.parkNanos(closed ? 0 : INTERVAL);
        }
    }

    private void mend() {
        int spikes = HeapSpikes.count();
        if (spikes != mended) {
            byte[] unused = new byte[ROOM];
            subscriptions.all().forEach(BusSubscription::rebuild);
            subscriptions.all().forEach(each -> each.intake().restart(spikes));
            mended = spikes;
            log.unthrottled()
                    .error(
                            "{} has restarted its subscriptions, since the heap ran out. Stored events go on from their saved"
                                    + " progress; an event that was only in memory may have been lost or repeated.",
                            log);
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
    }
}
