package io.domainbus.testkit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.DomainEvent;
import java.util.ArrayList;
import java.util.List;

/** The events that the bus accepted, less those that the test delivered again. The monitor guards both lists. */
final class Journal {
    @GuardedBy("this")
    private final List<DomainEvent> accepted = new ArrayList<>();

    @GuardedBy("this")
    private final List<DomainEvent> toLeaveOut = new ArrayList<>();

    synchronized void add(DomainEvent event) {
        if (!toLeaveOut.remove(event)) {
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
            synchronized (this) {
                toLeaveOut.remove(event);
            }
            throw refused;
        }
    }

    synchronized List<DomainEvent> events() {
        return List.copyOf(accepted);
    }

    synchronized void clear() {
        accepted.clear();
    }
}
