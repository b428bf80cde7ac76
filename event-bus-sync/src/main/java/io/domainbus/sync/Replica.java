package io.domainbus.sync;

import static java.util.Objects.requireNonNull;

import io.domainbus.sync.handover.Announcer;
import io.domainbus.sync.handover.CatchUp;
import io.domainbus.sync.source.Backend;
import io.domainbus.sync.support.Alarm;
import io.domainbus.sync.support.Serial;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One partition's sync, from its opening to its close. All its work is done in turns by its writer, a serial executor,
 * which owns every field that is not volatile; whatever happens posts a task, and a turn follows.
 *
 * <p>A turn loads the checkpoint if need be, starts a generation if one is due, writes what the sources have read, and
 * publishes. A batch that cannot be written fails only its source. Any other failure of the store drops all sources, and
 * after a pause everything starts again from the checkpoint. A stopped replica reads no more, and has finished once the
 * bus has its events.
 */
final class Replica<T> implements SyncControl {
    /** How long settled events may stay in the store, in the hope that a commit will take them along. */
    private static final Duration SETTLE_DELAY = Duration.ofMillis(200);

    private final Settings settings;
    private final Backend backend;
    private final PartitionId id;
    private final Plan<T> plan;
    private final Serial writer;
    private final Reporter reporter;
    private final Announcer<BatchApplied> announcer;
    private final Ledger<T> ledger;
    private final Alarm pause;
    private final Alarm settling;
    private final CatchUp catchUp = new CatchUp();
    private final CompletableFuture<Void> finished = new CompletableFuture<>();

    private volatile @Nullable Sources<T> sources;
    private volatile boolean stopped;
    private volatile boolean heldUp;
    private boolean begun;
    private boolean turnPosted;
    private boolean loaded;
    private boolean reading;
    private boolean settleDue;
    private long resyncsDone;
    private long lastBacklogEvent = -1;
    private int storeFailures;

    Replica(Host<T> host, PartitionId id, Plan<T> plan) {
        this.settings = host.settings();
        this.backend = host.backend();
        this.id = id;
        this.plan = plan;
        this.writer = new Serial(settings.scheduler(), host.writers(), this::abandon);
        this.reporter = new Reporter(settings, id);
        this.announcer = new Announcer<>(
                settings.bus(),
                settings.scheduler(),
                settings.store().durable(),
                (error, attempt, delay) -> reporter.report("bus", error, attempt, delay),
                this::post);
        this.ledger = new Ledger<>(
                id, host.stored(id), announcer, settings.scheduler().clock());
        this.pause = new Alarm(settings.scheduler(), this::post);
        this.settling = new Alarm(settings.scheduler(), this::post);
        if (!plan.canCatchUp()) {
            catchUp.fail(new UnsupportedOperationException(
                    "'" + id + "' has only a live source, which cannot know when it has caught up"));
        }
    }

    void begin() {
        post(() -> begun = true);
    }

    /** Cancels the streams at once. A commit that is under way ends, and its events are still published. */
    void stop() {
        stopped = true;
        Sources<T> current = sources;
        if (current != null) {
            current.cancel();
        }
        catchUp.fail(new IllegalStateException("'" + id + "' was closed before it had caught up"));
        post(() -> {});
    }

    /** Stops without the writer, whose threads have ended. */
    void abandon() {
        if (!stopped) {
            stop();
        }
        finish();
    }

    boolean isStopped() {
        return stopped;
    }

    CompletableFuture<Void> finished() {
        return finished;
    }

    @Override
    public SyncStatus status() {
        Sources<T> current = sources;
        SyncState state = ledger.state();
        Optional<Instant> restart = stopped ? Optional.empty() : pause.dueAt();
        Sources.Status read = current == null ? new Sources.Status(List.of(), false) : current.status(state, restart);
        return new SyncStatus(
                catchUp.isKept() && read.current() && restart.isEmpty() && !heldUp && !stopped,
                state.generation(),
                state.reloading(),
                read.sources(),
                reporter.lastError(),
                restart.or(announcer::nextAttempt));
    }

    /** Says why it is not following its backend, if it is not. A first load that goes well is no trouble. */
    Optional<String> trouble() {
        Sources<T> current = sources;
        SyncStatus status = status();
        boolean following = current != null
                && current.status(ledger.state(), Optional.empty()).current()
                && status.nextAttempt().isEmpty()
                && !heldUp;
        return stopped || following ? Optional.empty() : Optional.of(Checkup.explain(id, status, heldUp));
    }

    @Override
    public CompletionStage<Void> caughtUp() {
        return catchUp.stage();
    }

    @Override
    public void resync() {
        if (stopped) {
            throw new IllegalStateException("'" + id + "' is closed");
        }
        catchUp.renew();
        post(() -> {});
    }

    @Override
    public void pollNow() {
        post(() -> {
            if (reading) {
                requireNonNull(sources).pollNow();
            }
        });
    }

    private void post(Runnable task) {
        writer.execute(() -> {
            task.run();
            postTurn();
        });
    }

    /** The turn queues behind the tasks already posted, so that it finds several batches to write at once. */
    private void postTurn() {
        if (!turnPosted) {
            turnPosted = true;
            writer.execute(this::turn);
        }
    }

    private void turn() {
        turnPosted = false;
        if (stopped) {
            stopReading();
        }
        if (!begun || finished.isDone()) {
            return;
        }
        // A stopped replica need not wait to reload, but must not hammer a failing store.
        if (!pause.isSet() || (stopped && loaded)) {
            try {
                work();
            } catch (RuntimeException | Error error) {
                stopReading();
                loaded = false;
                pause.set(reporter.storeFailed(error, ++storeFailures), () -> {});
            }
        }
        announcer.publish();
    }

    private void work() {
        if (!loaded) {
            ledger.load();
            loaded = true;
        }
        long resyncs = catchUp.resyncs();
        if (resyncs != resyncsDone || (!stopped && !ledger.state().strategy().equals(plan.kind()))) {
            stopReading();
            ledger.startGeneration(plan.kind(), plan.canCatchUp());
            resyncsDone = resyncs;
        }
        if (stopped) {
            if (announcer.isSpent()) {
                ledger.settle();
                finish();
            }
        } else {
            sync(reading ? requireNonNull(sources) : startReading());
            settleSoon();
        }
    }

    private void sync(Sources<T> current) {
        heldUp = current.hasArrivals() && !announcer.hasRoom();
        if (current.hasArrivals() && announcer.hasRoom()) {
            current.takeNext();
            // A batch that needed no write does not show that the store has recovered.
            storeFailures = ledger.lastWriteThrew() ? storeFailures : 0;
            postTurn();
        }
        if (!reading) {
            return;
        }
        current.align();
        if (current.hasBacklog() || !plan.canCatchUp()) {
            return;
        }
        if (!ledger.state().reloading()) {
            lastBacklogEvent = lastBacklogEvent < 0 ? ledger.eventVersion() : lastBacklogEvent;
            if (!announcer.isPendingUpTo(lastBacklogEvent)) {
                catchUp.keep(resyncsDone);
            }
        }
        if ((ledger.state().reloading() || ledger.state().isSweepDue()) && announcer.hasRoom()) {
            ledger.sweep();
            postTurn();
        }
    }

    private void settleSoon() {
        if (settleDue) {
            settleDue = false;
            ledger.settle();
        } else if (ledger.holdsSettledEvents() && !settling.isSet()) {
            settling.set(SETTLE_DELAY, () -> settleDue = true);
        }
    }

    private Sources<T> startReading() {
        Sources<T> started = new Sources<>(plan, backend, ledger, reporter, this::post, this::expired);
        sources = started;
        reading = true;
        lastBacklogEvent = -1;
        return started;
    }

    private void stopReading() {
        if (reading) {
            reading = false;
            requireNonNull(sources).stop();
        }
    }

    private void expired(String source, Throwable error) {
        stopReading();
        catchUp.renew();
        Duration wait = reporter.expired(source, error);
        if (!wait.isZero()) {
            pause.set(wait, () -> {});
        }
    }

    private void finish() {
        pause.close();
        settling.close();
        announcer.close();
        finished.complete(null);
    }
}
