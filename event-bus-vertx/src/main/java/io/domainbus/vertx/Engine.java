package io.domainbus.vertx;

import io.domainbus.BusScheduler;
import io.domainbus.ShutdownReport;
import io.domainbus.Undelivered;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** The parts that one bus has once, and the order in which they stop. */
final class Engine {
    final Settings settings;
    final BusScheduler scheduler;
    final EventLog log;
    final Observers observers;
    final Replies replies;
    final Waker waker;
    final Admission admission = new Admission();
    final Subscribers subscribers;
    final Feeds feeds;
    private final AtomicLong threadsMet = new AtomicLong();
    private final ThreadLocal<Caller> callers = ThreadLocal.withInitial(() -> new Caller(threadsMet.getAndIncrement()));

    Engine(Settings settings) {
        this.settings = settings;
        scheduler = settings.scheduler();
        log = new EventLog("The bus", scheduler);
        observers = new Observers(settings.observers(), log);
        replies = new Replies(scheduler);
        waker = new Waker(scheduler);
        subscribers = new Subscribers(this);
        feeds = new Feeds(settings.deadLetters(), subscribers);
    }

    /** Returns what this bus knows of the current thread. */
    Caller caller() {
        return callers.get();
    }

    /** Refuses outside publishers and new subscriptions, and completes when the backlog is gone. */
    CompletableFuture<Void> drain() {
        subscribers.refuseNew();
        admission.refuseOutsiders();
        return subscribers.whenIdle();
    }

    /** Stops everything now, and reports what is left. */
    CompletableFuture<ShutdownReport> end() {
        admission.refuseAll();
        feeds.close();
        waker.close();
        Set<String> orphans = Leftovers.namesWithLetters(this);
        CompletableFuture<List<Undelivered>> all = CompletableFuture.completedFuture(new ArrayList<>());
        for (Subscriber subscriber : subscribers.all()) {
            orphans.remove(subscriber.name());
            all = all.thenCombine(subscriber.closeNow(), (list, report) -> {
                list.addAll(report.undelivered());
                return list;
            });
        }
        return all.thenApply(list -> {
            orphans.forEach(name -> list.addAll(Leftovers.of(this, name, List.of())));
            return new ShutdownReport(list);
        });
    }
}
