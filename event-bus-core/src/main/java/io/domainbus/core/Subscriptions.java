package io.domainbus.core;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusClosedException;
import io.domainbus.BusObserver;
import io.domainbus.Health;
import io.domainbus.Registration;
import io.domainbus.core.support.Observers;
import io.domainbus.core.support.Stages;
import io.domainbus.support.Text;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A bus's subscriptions by name, from when they open until they have closed. The monitor guards the map. */
final class Subscriptions {
    private final Observers observers;
    private final BooleanSupplier publishersWait;
    private final Set<Object> redrivePauses = ConcurrentHashMap.newKeySet();

    /** Held while observers hear of openings and closings, so that each hears of them once and in order. */
    private final Object announcing = new Object();

    @GuardedBy("this")
    private final Map<String, BusSubscription> byName = new LinkedHashMap<>();

    @GuardedBy("this")
    private final Map<String, Integer> madeUpNames = new HashMap<>();

    @GuardedBy("this")
    private boolean refusing;

    Subscriptions(Observers observers, BooleanSupplier publishersWait) {
        this.observers = observers;
        this.publishersWait = publishersWait;
    }

    /** Makes and starts a subscription under the name, or without one under a name made from the default. */
    BusSubscription open(@Nullable String name, String defaultName, Function<String, BusSubscription> make) {
        synchronized (announcing) {
            BusSubscription subscription = add(name, defaultName, make);
            observers.tell(observer -> observer.onSubscribed(subscription));
            subscription.start();
            return subscription;
        }
    }

    private synchronized BusSubscription add(
            @Nullable String given, String defaultName, Function<String, BusSubscription> make) {
        if (refusing) {
            throw new BusClosedException("The bus is closed, and takes no new subscription");
        }
        String name = given != null ? given : makeUpName(defaultName);
        if (byName.containsKey(name)) {
            throw new IllegalArgumentException("The subscription name '" + Text.line(name) + "' is already in use");
        }
        return byName.computeIfAbsent(name, make);
    }

    /** Never makes up a name twice, lest a subscription inherit the letters of an unrelated one. */
    @GuardedBy("this")
    private String makeUpName(String plain) {
        int number = madeUpNames.merge(plain, 1, Integer::sum);
        String name = number == 1 ? plain : plain + "-" + number;
        return byName.containsKey(name) ? makeUpName(plain) : name;
    }

    void closed(BusSubscription subscription) {
        synchronized (announcing) {
            synchronized (this) {
                byName.remove(subscription.name());
            }
            observers.tell(observer -> observer.onClosed(subscription));
        }
    }

    Registration observe(BusObserver observer) {
        synchronized (announcing) {
            Registration registration = observers.add(observer);
            for (BusSubscription subscription : all()) {
                if (named(subscription.name()) == subscription) { // the observer itself may have closed it
                    observers.tell(observer, each -> each.onSubscribed(subscription));
                }
            }
            return registration;
        }
    }

    /** Follow-ups are handled wherever their cause is, so any subscription here may inherit from the instance that had that last. */
    void doubtLetters() {
        all().forEach(BusSubscription::doubtLetters);
    }

    Registration pauseRedrives() {
        Object pause = new Object();
        redrivePauses.add(pause);
        return () -> {
            redrivePauses.remove(pause);
            all().forEach(BusSubscription::redriveWhatIsDue);
        };
    }

    boolean areRedrivesPaused() {
        return !redrivePauses.isEmpty();
    }

    synchronized void refuseNew() {
        refusing = true;
    }

    synchronized List<BusSubscription> all() {
        return List.copyOf(byName.values());
    }

    List<Health.OfSubscription> health() {
        return all().stream().map(BusSubscription::health).toList();
    }

    synchronized @Nullable BusSubscription named(String name) {
        return byName.get(name);
    }

    CompletableFuture<Void> whenIdle() {
        CompletableFuture<Void> idle = new CompletableFuture<>();
        completeWhenIdle(idle);
        return idle;
    }

    /** If each subscription has been idle at some time, and none has accepted anything since, all are idle at once. */
    private void completeWhenIdle(CompletableFuture<Void> idle) {
        while (true) {
            List<BusSubscription> members = all();
            long accepted = accepted(members);
            CompletableFuture<Void> round = Stages.allOf(
                    members.stream().map(each -> each.dispatcher().whenIdle()).toList());
            if (!round.isDone()) {
                Stages.whenDone(round, error -> completeWhenIdle(idle));
                return;
            }
            if (!publishersWait.getAsBoolean() && accepted(members) == accepted && members.equals(all())) {
                idle.complete(null);
                return;
            }
        }
    }

    private static long accepted(List<BusSubscription> members) {
        return members.stream()
                .mapToLong(each -> each.dispatcher().queuedTotal())
                .sum();
    }
}
