package io.domainbus.vertx;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.domainbus.BusClosedException;
import io.domainbus.BusObserver;
import io.domainbus.Registration;
import io.domainbus.SubscriptionOptions;
import io.domainbus.support.Text;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A bus's subscriptions by name, from when they open until they have closed. The monitor guards the map. */
final class Subscribers {
    private final Engine engine;
    /** Held while observers hear of openings and closings, so that each hears of them once and in order. */
    private final Object announcing = new Object();

    @GuardedBy("this")
    private final Map<String, Subscriber> byName = new LinkedHashMap<>();

    @GuardedBy("this")
    private final Map<String, Integer> madeUpNames = new HashMap<>();

    @GuardedBy("this")
    private boolean refusing;

    Subscribers(Engine engine) {
        this.engine = engine;
    }

    Subscriber open(String defaultName, SubscriptionOptions options, Handler handler) {
        if (options.isInline() && handler.kind() != Handler.Kind.BLOCKING) {
            throw new IllegalArgumentException("Subscription '" + options.name().orElse(defaultName)
                    + "' cannot be inline: its handler returns a stage, which a publisher cannot wait for");
        }
        if (options.name().isEmpty() && engine.settings.isDurable()) {
            throw new IllegalArgumentException(
                    "The subscription for " + defaultName
                            + " needs an explicit name, since its dead letters are stored under it: use SubscriptionOptions.named");
        }
        synchronized (announcing) {
            Subscriber subscriber = add(defaultName, options, handler);
            engine.observers.tell(observer -> observer.onSubscribed(subscriber));
            subscriber.start();
            return subscriber;
        }
    }

    private synchronized Subscriber add(String defaultName, SubscriptionOptions options, Handler handler) {
        if (refusing) {
            throw new BusClosedException("The bus is closed, and takes no new subscription");
        }
        String name = options.name().isPresent() ? options.name().get() : makeUpName(defaultName);
        if (byName.containsKey(name)) {
            throw new IllegalArgumentException("The subscription name '" + Text.line(name) + "' is already in use");
        }
        Subscriber subscriber = new Subscriber(engine, name, options, handler);
        byName.put(name, subscriber);
        return subscriber;
    }

    /** Never makes up a name twice, lest a subscription inherit the letters of an unrelated one. */
    @GuardedBy("this")
    private String makeUpName(String plain) {
        int number = madeUpNames.merge(plain, 1, Integer::sum);
        String name = number == 1 ? plain : plain + "-" + number;
        return byName.containsKey(name) ? makeUpName(plain) : name;
    }

    void closed(Subscriber subscriber) {
        synchronized (announcing) {
            synchronized (this) {
                byName.remove(subscriber.name());
            }
            engine.observers.tell(observer -> observer.onClosed(subscriber));
        }
    }

    Registration observe(BusObserver observer) {
        synchronized (announcing) {
            Registration registration = engine.observers.add(observer);
            for (Subscriber subscriber : all()) {
                if (named(subscriber.name()) == subscriber) { // the observer itself may have closed it
                    engine.observers.tell(List.of(observer), each -> each.onSubscribed(subscriber));
                }
            }
            return registration;
        }
    }

    synchronized void refuseNew() {
        refusing = true;
    }

    synchronized List<Subscriber> all() {
        return List.copyOf(byName.values());
    }

    boolean noneReceives() {
        return engine.admission.routes().isEmpty();
    }

    synchronized @Nullable Subscriber named(String name) {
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
            List<Subscriber> members = all();
            long accepted = accepted(members);
            CompletableFuture<Void> round =
                    Stages.allOf(members.stream().map(Subscriber::whenIdle).toList());
            if (!round.isDone()) {
                Stages.whenDone(round, error -> completeWhenIdle(idle));
                return;
            }
            if (!engine.admission.hasWaiters() && accepted(members) == accepted && members.equals(all())) {
                idle.complete(null);
                return;
            }
        }
    }

    private static long accepted(List<Subscriber> members) {
        return members.stream().mapToLong(Subscriber::queuedTotal).sum();
    }
}
