package io.domainbus.core.deadletter;

import io.domainbus.DeadLetterQueue;
import io.domainbus.Registration;
import io.domainbus.StalledAggregate;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.dispatch.Hold;
import io.domainbus.core.dispatch.LentLane;
import io.domainbus.core.dispatch.Letters;
import io.domainbus.spi.Backoff;
import io.domainbus.spi.DurableDeadLetterQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One subscription's dead letters. It puts the parts of this package together. Safe to use from any thread. */
public final class DeadLettering implements Letters {
    private final Desk desk;
    private final Backlogs backlogs = new Backlogs();
    private final Shelf shelf;
    private final Storing storing;
    private final Redriving redriving;
    private final Requests requests;
    private final Healing healing;
    private volatile boolean started;

    /** {@code beforeRedrive} is run before each letter of a durable queue. While paused, nothing is redriven unasked. */
    public DeadLettering(Dispatcher dispatcher, DeadLetterQueue queue, Runnable beforeRedrive, BooleanSupplier paused) {
        desk = new Desk(dispatcher, queue);
        shelf = queue instanceof DurableDeadLetterQueue durable
                ? new SharedShelf(desk, durable, backlogs, () -> started, this::heal, beforeRedrive)
                : new OwnShelf(desk, backlogs);
        storing = new Storing(desk, shelf);
        redriving = new Redriving(desk, shelf, storing);
        requests = new Requests(desk, shelf, backlogs);
        healing = new Healing(desk, shelf.plan(), paused);
    }

    @Override
    public @Nullable Hold attend(LentLane lane) {
        Backlog backlog = backlogs.open(lane.aggregateId());
        int refusals = backlog.unblock();
        try {
            Redriving.Turn turn = redriving.attend(backlog, lane, refusals > 0);
            if (turn == Redriving.Turn.LOCKED_OUT) {
                block(backlog, refusals + 1, null);
            } else if (turn == Redriving.Turn.NOT_NEEDED) {
                storing.attend(backlog, lane);
            }
        } catch (Throwable refusal) {
            desk.report(refusal);
            block(backlog, refusals + 1, refusal);
        }
        healing.review(backlog);
        backlogs.review(backlog);
        return backlog.hold();
    }

    private void block(Backlog backlog, int refusals, @Nullable Throwable error) {
        Duration delay = Backoff.after(refusals);
        Registration timer = desk.later(delay, () -> desk.call(backlog.aggregateId));
        backlog.block = new Backlog.Block(refusals, error, desk.now().plus(delay), timer);
    }

    private void heal() {
        healing.startWhatIsDue();
    }

    @Override
    public boolean mayRedrive(String aggregateId) {
        return shelf.holdsClaim(aggregateId);
    }

    /** Takes over the letters that are stored under the subscription's name, before any further event starts. */
    public void load() {
        started = true;
        try {
            if (!shelf.mayHaveUnknownLetters()) {
                return;
            }
        } catch (RuntimeException failure) {
            desk.setup.log().error("could not read its dead letters, and starts nothing until it has", failure);
        }
        Registration suspension = desk.suspendDispatch();
        desk.run(() -> load(suspension, 0));
    }

    private void load(Registration suspension, int failures) {
        try {
            shelf.load();
            suspension.close();
        } catch (Throwable unreadable) {
            desk.report(unreadable);
            desk.later(Backoff.after(failures + 1), () -> load(suspension, failures + 1));
        }
    }

    /** Hears that follow-ups may come whose predecessors are letters of another instance. */
    public void doubt() {
        shelf.doubt();
    }

    /** Adds the aggregates that only a durable queue knows of, if it answers. */
    public List<StalledAggregate> withStalled(List<StalledAggregate> inLanes, int limit) {
        Map<String, StalledAggregate> all = new LinkedHashMap<>();
        inLanes.forEach(each -> all.put(each.aggregateId(), each));
        try {
            shelf.stalled(desk.isClosed() ? 0 : limit).forEach(each -> all.putIfAbsent(each.aggregateId(), each));
        } catch (RuntimeException unreadable) {
            desk.report(unreadable);
        }
        return all.values().stream()
                .sorted(Comparator.comparing(each -> each.event().metadata().occurredAt()))
                .limit(limit)
                .toList();
    }

    public CompletableFuture<Optional<Instant>> nextRedrive(String aggregateId) {
        return CompletableFuture.supplyAsync(() -> backlogs.nextRedrive(aggregateId, desk.now()), desk::run);
    }

    public CompletableFuture<Void> redrive(String aggregateId) {
        return requests.redrive(aggregateId);
    }

    public CompletableFuture<Void> redriveAll() {
        return requests.redriveAll();
    }

    public CompletableFuture<Void> discard(UUID eventId) {
        return requests.discard(eventId);
    }

    /** Hears that a pause has ended. */
    public void redriveWhatIsDue() {
        desk.run(this::heal);
    }

    /** Starts no further automatic redrive, so that a drain can end. */
    public void stopHealing() {
        healing.stop();
    }

    public void close() {
        desk.close();
        requests.failAll();
        shelf.close();
    }
}
