package io.domainbus.jdbc;

import io.domainbus.Registration;
import io.domainbus.jdbc.RequestTable.Answer;
import io.domainbus.jdbc.RequestTable.Asked;
import io.domainbus.spi.DurableDeadLetterQueue.Owner;
import io.domainbus.support.Failures;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Polls for requests that a bus owns, and writes back how they ended. Other threads only add to {@code answers}. */
final class RequestServer implements Registration {
    private final RequestTable table;
    private final Owner owner;
    private final ScheduledExecutorService thread = Daemons.pool("request-server", 1);
    private final Outage outage = new Outage("serve other instances' redrives and discards");
    private final String name = UUID.randomUUID().toString();
    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private int unanswered;
    private volatile boolean closed;

    RequestServer(RequestTable table, Owner owner) {
        this.table = table;
        this.owner = owner;
        var unused = thread.scheduleWithFixedDelay(this::poll, 0, RequestTable.POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Takes no more requests. The thread ends once it has answered those that it took, or the database fails. */
    @Override
    public void close() {
        closed = true;
    }

    private void poll() {
        if (closed && unanswered == 0) {
            thread.shutdown();
            return;
        }
        outage.attempt(() -> {
            answer();
            if (!closed) {
                table.untaken().forEach(this::takeIfOwned);
            }
        });
        if (closed && outage.remainingNanos() > 0) {
            thread.shutdown();
        }
    }

    private void answer() {
        for (Answer next = answers.peek(); next != null; next = answers.peek()) {
            table.answer(next);
            answers.remove();
            unanswered--;
        }
        if (unanswered > 0) {
            table.renew(name);
        }
    }

    private void takeIfOwned(Asked asked) {
        if (!closed && owner.owns(asked.request()) && table.take(asked.id(), name)) {
            unanswered++;
            var unused = CompletableFuture.completedFuture(asked.request())
                    .thenCompose(owner::carryOut)
                    .whenComplete((done, failure) ->
                            answers.add(new Answer(asked.id(), failure == null ? null : Failures.unwrap(failure))));
        }
    }
}
