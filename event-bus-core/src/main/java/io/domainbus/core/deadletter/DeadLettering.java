package io.domainbus.core.deadletter;

import io.domainbus.DeadLetterQueue;
import io.domainbus.Registration;
import io.domainbus.core.dispatch.Dispatcher;
import io.domainbus.core.dispatch.Hold;
import io.domainbus.core.dispatch.LentLane;
import io.domainbus.core.dispatch.Letters;
import io.domainbus.spi.Backoff;
import io.domainbus.spi.DurableDeadLetterQueue;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One subscription's dead letters. It puts the parts of this package together. Safe to use from any thread. */
public final class DeadLettering implements Letters {
    private final Desk desk;
    private final Ownership ownership;
    private final Backlogs backlogs;
    private final Storing storing;
    private final Redriving redriving;
    private final Requests requests;
    private final Healing healing;

    public DeadLettering(Dispatcher dispatcher, DeadLetterQueue queue, Ownership ownership) {
        this.ownership = ownership;
        desk = new Desk(dispatcher, queue);
        backlogs = new Backlogs(desk, ownership);
        storing = new Storing(desk);
        redriving = new Redriving(desk, ownership, storing);
        requests = new Requests(desk, ownership, backlogs);
        healing = new Healing(desk, ownership, requests);
    }

    @Override
    public @Nullable Hold attend(LentLane lane) {
        Backlog backlog = backlogs.open(lane.aggregateId());
        int refusals = backlog.unblock();
        try {
            Redriving.Turn turn = redriving.attend(backlog, lane);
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

    @Override
    public boolean mayRedrive(String aggregateId) {
        return redriving.holdsLock(aggregateId);
    }

    @Override
    public boolean isForeign(String aggregateId) {
        return ownership.isForeign(aggregateId);
    }

    /** Takes over the letters that are stored under the subscription's name. */
    public void start() {
        backlogs.loadAtStart();
    }

    /** Reads the letters again, before any further event starts. */
    public void reload() {
        backlogs.reload();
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

    /** Carries out a request that another instance has passed on. */
    public CompletableFuture<Void> carryOut(DurableDeadLetterQueue.Request request) {
        return requests.carryOut(request);
    }

    /** Starts no further automatic redrive, so that a drain can end. */
    public void stopHealing() {
        healing.stop();
    }

    public void close() {
        desk.close();
        requests.failAll();
        redriving.close();
    }
}
