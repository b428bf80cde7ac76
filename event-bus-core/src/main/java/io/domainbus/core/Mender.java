package io.domainbus.core;

import io.domainbus.Registration;
import io.domainbus.core.support.EventLog;
import io.domainbus.core.support.HeapSpikes;
import io.domainbus.core.support.Patrol;
import java.time.Duration;

/** Rebuilds the subscriptions of a bus that has a durable source, once a {@linkplain HeapSpikes heap spike} is over. */
final class Mender implements Registration {

    private final Subscriptions subscriptions;
    private final EventLog log;
    private final Patrol patrol = new Patrol("mender", Duration.ofMillis(500), this::mend);
    private int mended = HeapSpikes.count();

    Mender(Subscriptions subscriptions, EventLog log) {
        this.subscriptions = subscriptions;
        this.log = log;
    }

    void start() {
        patrol.start();
    }

    /** If the heap is still full, the count still differs in the next round. */
    private void mend() {
        int spikes = HeapSpikes.count();
        if (spikes != mended) {
            HeapSpikes.requireRoom();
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
        patrol.close();
    }
}
