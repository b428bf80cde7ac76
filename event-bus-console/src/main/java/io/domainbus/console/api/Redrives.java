package io.domainbus.console.api;

import io.domainbus.console.http.Refusal;
import io.domainbus.support.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;

/** The redrives that are running, each on a thread of its own, and the last that have ended. */
final class Redrives implements AutoCloseable {
    private static final int MOST_RUNNING = 16;
    private static final int MOST_KEPT = 32;

    private final ThreadFactory threads;
    private final List<Redrive> all = new ArrayList<>();
    private boolean closed;

    Redrives(ThreadFactory threads) {
        this.threads = threads;
    }

    /** Returns the redrive, or the like of it that is running already. */
    synchronized Redrive start(Redrive redrive) {
        List<Redrive> running = all.stream().filter(Redrive::isRunning).toList();
        for (Redrive other : running) {
            if (other.isLike(redrive)) {
                return other;
            }
        }
        if (closed) {
            throw new Refusal(503, "The console is closed");
        } else if (running.size() >= MOST_RUNNING) {
            throw new Refusal(429, MOST_RUNNING + " redrives are running. Wait for one to end, or stop one.");
        } else if (all.size() >= MOST_KEPT) {
            all.stream().filter(each -> !each.isRunning()).findFirst().ifPresent(all::remove);
        }
        threads.newThread(redrive::run).start();
        all.add(redrive);
        return redrive;
    }

    synchronized List<Redrive> recent() {
        return List.copyOf(all);
    }

    Redrive find(String id) {
        return recent().stream()
                .filter(each -> each.id.equals(id))
                .findFirst()
                .orElseThrow(() -> new Refusal(404, "This instance knows of no redrive '" + Text.line(id) + "'"));
    }

    @Override
    public synchronized void close() {
        closed = true;
        all.forEach(Redrive::stop);
    }
}
