package io.domainbus.sync;

import io.domainbus.sync.source.Backend;
import io.domainbus.sync.source.Condition;
import io.domainbus.sync.source.Reader;
import io.domainbus.sync.source.Run;
import io.domainbus.sync.source.Supervisor;
import io.domainbus.sync.support.Causes;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The supervised sources of a partition until it reloads or its store fails, and the queue of what they have read. Only
 * the partition's writer uses it, but for the outlet's methods, {@link #cancel} and {@link #status}.
 */
final class Sources<T> implements Run.Outlet<Step<T>> {
    /** How the sources are faring, and whether all that follow the backend are in touch with it. */
    record Status(List<SourceStatus> sources, boolean current) {}

    private record Source<T>(Role<T> role, Supervisor<Step<T>> supervisor) {
        boolean hasBacklog() {
            return (role.kind() == Role.Kind.BACKLOG || role.kind() == Role.Kind.CHECK) && !supervisor.hasCaughtUp();
        }
    }

    private final Ledger<T> ledger;
    private final Executor writer;
    private final List<Source<T>> sources = new ArrayList<>();
    private final BiConsumer<String, Throwable> onExpiry;
    private final Queue<Arrival<T>> arrivals = new ArrayDeque<>();
    private final AtomicInteger unwritten = new AtomicInteger();

    /** Tells {@code onExpiry} the name of a source whose cursor has expired. These sources are then of no more use. */
    Sources(
            Plan<T> plan,
            Backend backend,
            Ledger<T> ledger,
            Reporter reporter,
            Executor writer,
            BiConsumer<String, Throwable> onExpiry) {
        this.ledger = ledger;
        this.writer = writer;
        this.onExpiry = onExpiry;
        ReadContext context = new ReadContext(ledger, backend);
        for (Role<T> role : plan.allRoles(context)) {
            List<Supplier<Reader<Step<T>>>> phases = new ArrayList<>();
            role.phases().forEach(phase -> phases.add(() -> phase.open(context)));
            sources.add(new Source<>(role, new Supervisor<>(role.name(), phases, backend, this, reporter, writer)));
        }
    }

    /** Whoever has time encodes the step: an idle writer, so that the next request need not wait, or else this thread. */
    @Override
    public void read(Run<Step<T>> run, Step<T> step) {
        Ledger.Encoded<T> ready = unwritten.get() > 0 ? ledger.encode(step) : null;
        if (!run.isStopped()) {
            unwritten.incrementAndGet();
            arrive(new Arrival.Batch<>(run, step, () -> ready != null ? ready : ledger.encode(step)));
        }
    }

    @Override
    public void failed(Run<Step<T>> run, Throwable error) {
        arrive(new Arrival.Ending<>(run, error));
    }

    @Override
    public void hungUp(Run<Step<T>> run) {
        arrive(new Arrival.Ending<>(run, null));
    }

    boolean hasArrivals() {
        return !arrivals.isEmpty();
    }

    boolean hasBacklog() {
        return sources.stream().anyMatch(Source::hasBacklog);
    }

    /** Opens and ends sources as the stored state demands. */
    void align() {
        boolean backlogBefore = false;
        for (Source<T> source : sources) {
            Role.Kind kind = source.role().kind();
            Role.Need need = source.role().need().apply(ledger.state());
            boolean waitsItsTurn = backlogBefore && (kind == Role.Kind.CHECK || kind == Role.Kind.UPKEEP);
            if (need == Role.Need.DONE) {
                source.supervisor().complete();
            } else if (need == Role.Need.NOW && !waitsItsTurn) {
                source.supervisor().open();
            }
            backlogBefore |= source.hasBacklog();
        }
    }

    /**
     * Takes what is at the head of the queue: an ending, or as many batches as one transaction holds.
     *
     * @throws Ledger.Overtaken if another writer has changed the partition
     */
    void takeNext() {
        if (arrivals.peek() instanceof Arrival.Ending<T> ending) {
            arrivals.remove();
            ownerOf(ending).ifPresent(owner -> ended(owner, ending.error()));
            return;
        }
        List<Arrival.Batch<T>> group = new ArrayList<>();
        while (arrivals.peek() instanceof Arrival.Batch<T> batch
                && group.size() < batch.run().group()) {
            arrivals.remove();
            if (ownerOf(batch).isPresent()) {
                group.add(batch);
            } else {
                unwritten.decrementAndGet();
            }
        }
        if (!group.isEmpty()) {
            write(group);
            unwritten.addAndGet(-group.size());
        }
    }

    void pollNow() {
        sources.stream()
                .filter(source -> source.role().kind() != Role.Kind.UPKEEP)
                .forEach(source -> source.supervisor().pollNow());
    }

    void cancel() {
        sources.forEach(source -> source.supervisor().cancel());
    }

    void stop() {
        sources.forEach(source -> source.supervisor().stop());
        arrivals.clear();
    }

    /** If the partition is waiting to start its sources again, {@code restart} says until when. */
    Status status(SyncState stored, Optional<Instant> restart) {
        List<SourceStatus> all = new ArrayList<>();
        boolean current = true;
        for (Source<T> source : sources) {
            Role<T> role = source.role();
            if (role.kind() != Role.Kind.CHECK || stored.reloading()) {
                Condition condition = source.supervisor().condition();
                current &= role.kind() == Role.Kind.UPKEEP
                        || (condition.current() && condition.activity() != Condition.Activity.STOPPED);
                all.add(status(role.name(), condition, stored, restart));
            }
        }
        return new Status(all, current);
    }

    private static SourceStatus status(String name, Condition condition, SyncState stored, Optional<Instant> restart) {
        boolean restarting = restart.isPresent() && condition.activity() == Condition.Activity.STOPPED;
        return new SourceStatus(
                name,
                restarting
                        ? SourceStatus.State.BACKING_OFF
                        : SourceStatus.State.valueOf(condition.activity().name()),
                condition.applied(),
                condition.perSecond(),
                Optional.ofNullable(stored.cursor(name)),
                Optional.ofNullable(stored.position(name).token()),
                condition.lastError(),
                restarting ? restart : condition.nextAttempt(),
                condition.lastHeard());
    }

    private void arrive(Arrival<T> arrival) {
        writer.execute(() -> arrivals.add(arrival));
    }

    /** If a group cannot be written, its batches are tried singly, so that the failure is the right source's alone. */
    private void write(List<Arrival.Batch<T>> group) {
        List<Supervisor.Effect> effects;
        try {
            effects = ledger.apply(
                    group.stream().map(batch -> batch.encoded().get()).toList());
        } catch (Ledger.Overtaken overtaken) {
            throw overtaken;
        } catch (RuntimeException | Error error) {
            for (Arrival.Batch<T> batch : group) {
                ownerOf(batch).ifPresent(owner -> {
                    if (group.size() == 1) {
                        owner.supervisor().failed(error);
                    } else {
                        write(List.of(batch));
                    }
                });
            }
            return;
        }
        for (int i = 0; i < group.size(); i++) {
            Arrival.Batch<T> batch = group.get(i);
            Supervisor.Effect effect = effects.get(i);
            ownerOf(batch).ifPresent(owner -> owner.supervisor().written(batch.step(), effect));
        }
    }

    /** The cursor of a repair is made up, so its expiry says nothing of the stored ones. */
    private void ended(Source<T> owner, @Nullable Throwable error) {
        String name = owner.role().name();
        if (error == null) {
            owner.supervisor().hungUp();
        } else if (!name.equals(Repair.NAME)
                && Causes.find(error, CursorExpiredException.class).isPresent()) {
            onExpiry.accept(name, error);
        } else {
            owner.supervisor().failed(error);
        }
    }

    /** Returns nothing for what a run read before it was replaced: the state must not skip what failed before it. */
    private Optional<Source<T>> ownerOf(Arrival<T> arrival) {
        return sources.stream()
                .filter(each -> each.supervisor().owns(arrival.run()))
                .findFirst();
    }
}
