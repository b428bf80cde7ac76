package io.domainbus.core.support;

import io.domainbus.BusObserver;
import io.domainbus.DomainEvent;
import io.domainbus.Registration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The bus's observers, shielded so that none can harm the engine or another. */
public final class Observers {
    private final EventLog log;
    private volatile BusObserver[] observers = {};
    private volatile boolean timeAttempts;

    Observers(List<BusObserver> initial, EventLog log) {
        this.log = log;
        initial.forEach(this::add);
    }

    public Registration add(BusObserver observer) {
        change(all -> all.add(observer));
        return () -> change(all -> all.remove(observer));
    }

    private synchronized void change(Consumer<List<BusObserver>> change) {
        List<BusObserver> all = new ArrayList<>(List.of(observers));
        change.accept(all);
        observers = all.toArray(BusObserver[]::new);
        List<Boolean> answers = new ArrayList<>();
        tell(observer -> answers.add(observer.timesAttempts()));
        timeAttempts = answers.contains(true);
    }

    public boolean timeAttempts() {
        return timeAttempts;
    }

    public boolean isEmpty() {
        return observers.length == 0;
    }

    public void tell(Consumer<BusObserver> news) {
        for (BusObserver observer : observers) {
            tell(observer, news);
        }
    }

    public void tell(BusObserver observer, Consumer<BusObserver> news) {
        try {
            news.accept(observer);
        } catch (Throwable failure) {
            ignore(observer, failure);
        }
    }

    /** Apart from {@link #tell}, since it is called for every event and must allocate nothing. */
    public void published(DomainEvent event) {
        for (BusObserver observer : observers) {
            try {
                observer.onPublished(event);
            } catch (Throwable failure) {
                ignore(observer, failure);
            }
        }
    }

    /** Apart from {@link #tell} for the same reason. */
    public void attemptTimed(String subscription, long nanos) {
        for (BusObserver observer : observers) {
            try {
                observer.onAttemptTimed(subscription, nanos);
            } catch (Throwable failure) {
                ignore(observer, failure);
            }
        }
    }

    private void ignore(BusObserver observer, Throwable failure) {
        log.error(() -> "ignored a failure of observer " + observer.getClass().getName(), failure);
    }
}
