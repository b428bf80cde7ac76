package io.domainbus.spring.publish;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Holds back what is published while the application starts, and lets it go in order. Safe to use from any thread. */
public final class Gate {
    @GuardedBy("this")
    private final Queue<Runnable> held = new ArrayDeque<>();

    private volatile boolean open;

    /** Runs the task now if the gate is open, and otherwise when it opens. */
    public void pass(Runnable task) {
        if (open || !hold(task)) {
            task.run();
        }
    }

    public void open() {
        for (Runnable task = nextOrOpen(); task != null; task = nextOrOpen()) {
            task.run();
        }
    }

    public boolean isOpen() {
        return open;
    }

    private synchronized boolean hold(Runnable task) {
        return !open && held.add(task);
    }

    private synchronized @Nullable Runnable nextOrOpen() {
        open = held.isEmpty();
        return held.poll();
    }
}
