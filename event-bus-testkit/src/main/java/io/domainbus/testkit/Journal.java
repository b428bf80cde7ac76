package io.domainbus.testkit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusObserver;
import io.domainbus.DomainEvent;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The events that the bus accepted, less those that the test delivered again. The monitor guards both lists. */
final class Journal implements BusObserver {
    @GuardedBy("this")
    private final List<DomainEvent> accepted = new ArrayList<>();

    @GuardedBy("this")
    private final List<DomainEvent> toLeaveOut = new ArrayList<>();

    @Override
    public synchronized void onPublished(DomainEvent event) {
        if (!stopLeavingOut(event)) {
            accepted.add(event);
        }
    }

    /** Runs a call that publishes the event, and leaves that one acceptance out. */
    void leavingOut(DomainEvent event, Runnable publish) {
        synchronized (this) {
            toLeaveOut.add(event);
        }
        try {
            publish.run();
        } catch (RuntimeException refused) {
            stopLeavingOut(event);
            throw refused;
        }
    }

    /** Goes by the instance, since an event's own {@code equals} may say anything. */
    private synchronized boolean stopLeavingOut(DomainEvent event) {
        for (Iterator<DomainEvent> each = toLeaveOut.iterator(); each.hasNext(); ) {
            if (each.next() == event) {
                each.remove();
                return true;
            }
        }
        return false;
    }

    synchronized List<DomainEvent> events() {
        return List.copyOf(accepted);
    }

    synchronized void clear() {
        accepted.clear();
    }
}
