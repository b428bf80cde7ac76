package io.domainbus.jdbc;

import io.domainbus.spi.DurableDeadLetterQueue.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Asks the owner of an aggregate, and polls for the answer. One thread, alive only while some wait, owns all state. */
final class RequestSender {
    private final RequestTable table;
    private final String name = UUID.randomUUID().toString();
    private final ScheduledExecutorService thread = Daemons.pool("request-sender", 1);
    private final Outage outage = new Outage("read the answers to redrives and discards");
    private final Map<Long, CompletableFuture<Void>> waiting = new HashMap<>();
    private long lastContact;

    RequestSender(RequestTable table) {
        this.table = table;
    }

    CompletionStage<Void> ask(Request request) {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        thread.execute(() -> {
            try {
                waiting.put(table.ask(name, request), answer);
                lastContact = System.nanoTime();
                if (waiting.size() == 1) {
                    pollLater();
                }
            } catch (RuntimeException failure) {
                answer.completeExceptionally(failure);
            }
        });
        return answer;
    }

    private void pollLater() {
        var unused = thread.schedule(this::poll, RequestTable.POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void poll() {
        outage.attempt(this::collect);
        if (System.nanoTime() - lastContact > table.timeout().toNanos()) {
            giveUpAllBut(Set.of());
        }
        if (!waiting.isEmpty()) {
            pollLater();
        }
    }

    private void collect() {
        table.collect(name).forEach(answer -> end(answer.id(), answer.failure()));
        giveUpAllBut(table.open(name));
        lastContact = System.nanoTime();
    }

    private void giveUpAllBut(Set<Long> open) {
        for (long id : List.copyOf(waiting.keySet())) {
            if (!open.contains(id)) {
                end(id, new StoreException("The database failed, so the outcome of the request is unknown"));
            }
        }
    }

    private void end(long id, @Nullable Throwable failure) {
        CompletableFuture<Void> answer = waiting.remove(id);
        if (answer != null && failure != null) {
            answer.completeExceptionally(failure);
        } else if (answer != null) {
            answer.complete(null);
        }
    }
}
