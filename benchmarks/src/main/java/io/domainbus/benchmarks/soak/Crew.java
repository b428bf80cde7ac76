package io.domainbus.benchmarks.soak;

import io.domainbus.support.Failures;
import java.util.ArrayList;
import java.util.List;

/** Threads that each repeat one action until they are stopped. An action that throws or never returns is a violation. */
final class Crew {
    interface Action {
        void run() throws InterruptedException;
    }

    private final Findings findings;
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean stopped;

    Crew(Findings findings) {
        this.findings = findings;
    }

    void repeat(String name, Action action) {
        Thread thread = new Thread(() -> loop(action), "soak-" + name);
        thread.setDaemon(true);
        thread.start();
        threads.add(thread);
    }

    private void loop(Action action) {
        try {
            while (!stopped && findings.isClean()) {
                action.run();
            }
        } catch (Throwable error) {
            findings.violation("Broken: " + Failures.stackTrace(error));
        }
    }

    void stop() throws InterruptedException {
        stopped = true;
        for (Thread thread : threads) {
            thread.join(2 * findings.patience.toMillis());
            if (thread.isAlive()) {
                findings.violation("Stuck: " + thread.getName() + " is at " + List.of(thread.getStackTrace()));
            }
        }
    }
}
