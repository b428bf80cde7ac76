package io.domainbus.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.domainbus.BufferPolicy;
import io.domainbus.DomainEvent;
import io.domainbus.Registration;
import io.domainbus.SubscriptionStats;
import io.domainbus.core.support.EventContext;
import io.domainbus.core.support.Settlement;
import io.domainbus.support.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The consuming side of one subscription, as publishers, dead letters and the bus call it. It puts the parts of this
 * package together, and each method takes their lock for one change. Safe to use from any thread.
 */
public final class Dispatcher {
    private static final int MANY_LANES = 1_000;

    private record Explanation(Instant at, Optional<String> text) {}

    private final Setup setup;
    private final Buffer buffer;
    private final Buffer.Listener publishers;
    private final Guard guard;
    private final Accounts accounts;
    private final Supply supply;
    private final Lanes lanes;
    private final Withdrawals withdrawals;
    private final Idleness idleness;
    private final Threads threads;
    private final Invoker invoker;
    private final Retries retries;
    private final Crew crew;
    private volatile @Nullable Letters letters;

    /** Another subscription, whose buffer must have room before this one starts anything new. */
    private volatile @Nullable Dispatcher pausedFor;

    private volatile @Nullable Explanation lastExplanation;

    // Guarded by the guard.
    private int suspensions;

    public Dispatcher(Setup setup, SharedThreads shared, Buffer.Listener publishers) {
        this.setup = setup;
        this.publishers = publishers;
        buffer = new Buffer(setup.options().buffer().orElse(BufferPolicy.unbounded()));
        guard = new Guard(setup.scheduler(), this::review, this::offerRoom);
        accounts = new Accounts(guard, buffer, this::reportDropped, publishers::shareFreed);
        supply = new Supply(buffer, accounts.tally);
        lanes = new Lanes(guard, supply, accounts, new Lender());
        withdrawals = new Withdrawals(buffer, supply, lanes, accounts);
        idleness = new Idleness(guard, accounts.tally);
        threads = new Threads(setup, shared, this);
        invoker = new Invoker(setup, threads);
        retries = new Retries(guard, lanes, setup);
        crew = new Crew(setup, guard, lanes, buffer, retries, invoker, threads, this::offerRoom, this::shrinkInbox);
    }

    /** Must be called before the first event. */
    public void lendLanesTo(Letters letters) {
        this.letters = letters;
    }

    public Setup setup() {
        return setup;
    }

    // For publishers

    public Buffer buffer() {
        return buffer;
    }

    public Invoker invoker() {
        return invoker;
    }

    /** Starts a worker if there is work for one. */
    public void wake() {
        guard.update(() -> {});
    }

    public void slide() {
        guard.updateIfOpen(withdrawals::slide);
    }

    /** Takes back the deliveries that were appended from a position on, unless they have started. */
    public void withdraw(Object[] deliveries, int count, long position) {
        guard.updateIfOpen(() -> {
            for (int i = count - 1; i >= 0; i--) {
                withdrawals.withdraw((Delivery) deliveries[i], position + i);
            }
        });
    }

    /** Tells the observers and any waiting publisher that an inbox item was dropped. */
    public void reportDropped(Object item) {
        if (!setup.observers().isEmpty()) {
            setup.observers().tell(observer -> observer.onDropped(setup.name(), Delivery.eventOf(item)));
        }
        if (item instanceof Delivery delivery) {
            delivery.announceSettled();
        }
    }

    /** Pauses it for another's buffer, or with null lets it go on. It takes effect at the next {@link #wake}. */
    public void pauseFor(@Nullable Dispatcher target) {
        pausedFor = target;
    }

    /** Returns whether an inline call for the aggregate could overtake one of its letters. */
    public boolean holds(String aggregateId) {
        return guard.read(() -> suspensions > 0 || lanes.mayHold(aggregateId));
    }

    /** Takes over an inline delivery that has failed, or that must wait behind one that has. */
    public void adopt(DomainEvent event, EventContext context, Settlement settlement, @Nullable Throwable error) {
        Delivery delivery = new Delivery(event, context, settlement);
        delivery.failure = error != null ? retries.judge(event, 1, error) : null;
        settlement.expect(1);
        if (context.cause() != null) {
            context.cause().expect(1);
        }
        settlement.onCancel(() -> guard.updateIfOpen(() -> withdrawals.withdraw(delivery)));
        guard.update(() -> {
            if (guard.isClosed()) {
                abandon(delivery);
            } else {
                lanes.adopt(delivery);
            }
        });
    }

    /** Takes over what a closed dispatcher has left, except for what a store or a waiting publisher answers for. */
    public void inherit(List<Delivery> pending) {
        guard.updateIfOpen(() -> pending.stream()
                .filter(each -> !each.isAwaited() && each.letter() == null)
                .forEach(each -> lanes.adopt(new Delivery(each.event, each.context, null))));
    }

    /** Returns whether an attempt has begun and not ended. It takes no lock. */
    public boolean hasOpenAttempt() {
        return crew.attempts.anyOpen();
    }

    /** Returns whether an attempt has failed in the last minute. It takes no lock. */
    public boolean hasFailedLately() {
        return retries.hasFailedLately();
    }

    /** Tests the open attempts, under the lock, until one passes. */
    public boolean anyOpenAttempt(Predicate<Attempt> test) {
        return guard.read(() -> crew.attempts.all().anyMatch(test));
    }

    public List<Attempt> openAttempts(Predicate<Attempt> test) {
        return guard.read(() -> crew.attempts.all().filter(test).toList());
    }

    // For durable sources

    /** Takes stored events, which need no room in the buffer. */
    public void feed(List<Delivery> stored) {
        guard.updateIfOpen(() -> supply.feed(stored));
    }

    /** Lets go of the stored events that have been taken back. */
    public void purge() {
        guard.updateIfOpen(withdrawals::purge);
    }

    /** Returns whether it could make a further attempt, if it had an event of another aggregate. */
    public boolean isStarved() {
        return guard.read(() -> !lanes.hasWork()
                && crew.attempts.all().count() < setup.options().concurrency());
    }

    public int backingOff() {
        return guard.read(() -> (int) lanes.all().stream()
                .filter(lane -> lane.state == LaneState.BACKING_OFF)
                .count());
    }

    // For the letters

    /** Says which aggregates have letters in a durable queue. Called on the store thread. */
    public void suspect(Suspects all) {
        guard.updateIfOpen(() -> lanes.suspect(all));
    }

    /** Has the aggregate's lane lent to the letters, before it starts anything new. */
    public void call(String aggregateId) {
        guard.updateIfOpen(() -> lanes.call(aggregateId));
    }

    /** Runs a task on the store thread. Until it has run, the subscription is not idle. */
    public void onStoreThread(Runnable task) {
        guard.updateIfOpen(() -> queueStoreTask(task));
    }

    /** Keeps it from being idle until the result is closed, which must be done once. */
    public Registration keepBusy() {
        guard.update(idleness::choreBegan);
        return () -> guard.update(idleness::choreEnded);
    }

    /** Starts no attempt until the result is closed, which must be done once. */
    public Registration suspend() {
        guard.update(() -> suspensions++);
        return () -> guard.update(() -> suspensions--);
    }

    // For the bus

    public SubscriptionStats stats() {
        return guard.read(accounts.tally::stats);
    }

    /** Returns a number that grows whenever a delivery is queued. */
    public long queuedTotal() {
        return guard.read(accounts.tally::accepted);
    }

    public Diagnosis diagnosis() {
        return new Diagnosis(setup, guard, lanes, buffer.inbox, crew);
    }

    /** Completes the sentence "It is …" with why the buffer is full. */
    public String explain() {
        if (guard.read(() -> suspensions > 0)) {
            return "waiting to read its parked aggregates from the dead-letter queue";
        }
        Optional<String> stuck = stuckOn();
        Dispatcher full = pausedFor;
        return full != null
                ? stuck.map(text -> text + ", and ").orElse("") + "paused until there is room in " + full
                : stuck.orElse("not stuck on any one event, but slower than its publishers");
    }

    public CompletableFuture<Void> whenIdle() {
        return guard.read(idleness::next);
    }

    /** Stops everything, and returns the pending deliveries, each aggregate's in order. */
    public List<Delivery> close() {
        List<Delivery> pending = new ArrayList<>();
        guard.update(() -> {
            // In this order: no call may start after the count, and one that is interrupted may return as if it had
            // succeeded.
            guard.close();
            crew.run.review(false);
            pending.addAll(lanes.close());
            crew.close();
            pending.forEach(this::abandon);
        });
        return pending;
    }

    /** Ends the threads, which interrupts the caller if it is one of them. */
    public void releaseThreads() {
        threads.close();
    }

    @Override
    public String toString() {
        return "subscription '" + Text.line(setup.name()) + "', " + buffer.policy();
    }

    /** It takes a walk over the lanes. Where they are many, refusals that come together share one. */
    private Optional<String> stuckOn() {
        Explanation last = lastExplanation;
        Instant now = setup.environment().now();
        if (last == null
                || !now.isBefore(last.at.plusSeconds(1))
                || guard.read(() -> lanes.all().size() < MANY_LANES)) {
            last = new Explanation(now, diagnosis().stuckOn());
            lastExplanation = last;
        }
        return last.text;
    }

    /** Starts whatever the last change has made possible. */
    private void review() {
        crew.review(pausedFor != null || suspensions > 0 || guard.isClosed());
        idleness.review();
    }

    private void offerRoom() {
        if (buffer.isWanted()) {
            publishers.roomFreed(this);
        }
    }

    private void shrinkInbox() {
        if (buffer.inbox.isOversized()) {
            publishers.oversized(buffer);
        }
    }

    private void queueStoreTask(Runnable task) {
        idleness.choreBegan();
        guard.afterwards(() -> threads.runStore(() -> {
            try {
                task.run();
            } finally {
                guard.update(idleness::choreEnded);
            }
        }));
    }

    private void abandon(Delivery delivery) {
        if (delivery.isAwaited()) {
            guard.afterwards(() -> delivery.announceAbandoned(setup::closedException));
        }
    }

    private final class Lender implements Lanes.Lender {
        @Override
        public void lend(Lane lane) {
            queueStoreTask(() -> {
                Hold hold = requireNonNull(letters).attend(new LentLane(guard, accounts, lane));
                guard.updateIfOpen(() -> lanes.givenBack(lane, hold));
            });
        }

        @Override
        public boolean mayRedrive(Lane lane) {
            return requireNonNull(letters).mayRedrive(lane.aggregateId);
        }
    }
}
