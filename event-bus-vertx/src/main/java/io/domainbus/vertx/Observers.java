package io.domainbus.vertx;

import io.domainbus.BusObserver;
import io.domainbus.Registration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The bus's observers, shielded so that none can harm the engine or another. */
final class Observers {
    private final List<BusObserver> observers = new CopyOnWriteArrayList<>();
    private final EventLog log;
    private volatile boolean timeAttempts;

    Observers(List<BusObserver> initial, EventLog log) {
        this.log = log;
        initial.forEach(this::add);
    }

    synchronized Registration add(BusObserver observer) {
        observers.add(observer);
        reviewTiming();
        return () -> remove(observer);
    }

    private synchronized void remove(BusObserver observer) {
        observers.remove(observer);
        reviewTiming();
    }

    private void reviewTiming() {
        List<Boolean> answers = new ArrayList<>();
        tell(observer -> answers.add(observer.timesAttempts()));
        timeAttempts = answers.contains(true);
    }

    boolean timeAttempts() {
        return timeAttempts;
    }

    boolean isEmpty() {
        return observers.isEmpty();
    }

    void tell(Consumer<BusObserver> news) {
        tell(observers, news);
    }

    void tell(List<BusObserver> audience, Consumer<BusObserver> news) {
        for (BusObserver observer : audience) {
            try {
                news.accept(observer);
            } catch (Throwable failure) {
                log.error(
                        () -> "ignored a failure of observer "
                                + observer.getClass().getName(),
                        failure);
            }
        }
    }
}
