package io.domainbus.sync;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/**
 * The supervised sources of one generation of a partition, and the queue of what they have read. Only the partition's
 * writer uses it, but for {@link #cancel} and {@link #status}.
 */
final class Sources<T> {
    private final Ledger<T> ledger;
    private final List<Supervisor<T>> supervisors;
    private final BiConsumer<String, Throwable> onExpiry;
    private final Queue<Arrival<T>> arrivals = new ArrayDeque<>();

    /** Takes, last, whom to tell which source's cursor has expired. These sources are then of no more use. */
    Sources(
            List<Role<T>> roles,
            Backend backend,
            Ledger<T> ledger,
            Reporter reporter,
            Executor writer,
            BiConsumer<String, Throwable> onExpiry) {
        this.ledger = ledger;
        this.onExpiry = onExpiry;
        Run.Outlet<T> outlet =
                new Run.Outlet<>(backend, ledger.encoder(), arrival -> writer.execute(() -> arrivals.add(arrival)));
        this.supervisors = roles.stream()
                .map(role -> new Supervisor<>(role, outlet, reporter, writer))
                .toList();
    }

    boolean hasArrivals() {
        return !arrivals.isEmpty();
    }

    boolean hasBacklog() {
        return supervisors.stream().anyMatch(Supervisor::hasBacklog);
    }

    /** Opens and ends sources as the stored state demands. */
    void reconcile() {
        for (Supervisor<T> supervisor : supervisors) {
            if (supervisor.role().kind() != Role.Kind.REPAIR || !hasBacklog()) {
                supervisor.reconcile(ledger.state());
            }
        }
    }

    /**
     * Takes what is at the head of the queue: a failure, or as many batches as one transaction holds.
     *
     * @throws Ledger.Overtaken if another writer has changed the partition
     */
    void takeNext() {
        if (arrivals.peek() instanceof Arrival.Failure<T> failure) {
            arrivals.remove();
            ownerOf(failure).ifPresent(owner -> failed(owner, failure.error()));
            return;
        }
        List<Arrival.Batch<T>> group = new ArrayList<>();
        while (arrivals.peek() instanceof Arrival.Batch<T> batch
                && group.size() < batch.run().readAhead.group()) {
            arrivals.remove();
            if (ownerOf(batch).isPresent()) {
                group.add(batch);
            }
        }
        if (!group.isEmpty()) {
            write(group);
        }
    }

    void pollNow() {
        supervisors.stream()
                .filter(supervisor -> supervisor.role().kind() != Role.Kind.REPAIR)
                .forEach(Supervisor::pollNow);
    }

    void cancel() {
        supervisors.forEach(Supervisor::cancel);
    }

    void stop() {
        supervisors.forEach(Supervisor::stop);
        arrivals.clear();
    }

    List<SourceStatus> status(SyncState stored) {
        return supervisors.stream()
                .filter(supervisor ->
                        stored.reloading() || !supervisor.role().name().equals(Recheck.NAME))
                .map(supervisor -> supervisor.status(stored))
                .toList();
    }

    /** If a group cannot be written, its batches are tried singly, so that the failure is the right source's alone. */
    private void write(List<Arrival.Batch<T>> group) {
        List<Boolean> changed;
        try {
            changed = ledger.apply(group);
        } catch (Ledger.Overtaken overtaken) {
            throw overtaken;
        } catch (RuntimeException | Error error) {
            for (Arrival.Batch<T> batch : group) {
                ownerOf(batch).ifPresent(owner -> {
                    if (group.size() == 1) {
                        owner.failed(error);
                    } else {
                        write(List.of(batch));
                    }
                });
            }
            return;
        }
        for (int i = 0; i < group.size(); i++) {
            Arrival.Batch<T> batch = group.get(i);
            boolean progress = changed.get(i);
            ownerOf(batch).ifPresent(owner -> owner.written(batch.run(), batch.step(), progress));
        }
    }

    private void failed(Supervisor<T> owner, Throwable error) {
        if (owner.role().kind() != Role.Kind.REPAIR
                && Causes.find(error, CursorExpiredException.class).isPresent()) {
            onExpiry.accept(owner.role().name(), error);
        } else {
            owner.failed(error);
        }
    }

    /** Returns nothing for what a run read before it was replaced: the state must not skip what failed before it. */
    private Optional<Supervisor<T>> ownerOf(Arrival<T> arrival) {
        return supervisors.stream().filter(each -> each.owns(arrival.run())).findFirst();
    }
}
