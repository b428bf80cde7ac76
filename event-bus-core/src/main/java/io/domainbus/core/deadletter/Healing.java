package io.domainbus.core.deadletter;

import io.domainbus.Registration;
import io.domainbus.core.support.Stages;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Paces the automatic redrives that the {@link Plan} has due.
 *
 * <p>A redrive costs a token, so that a service that is still down meets only probes: one token comes a second after the
 * last redrive has ended, and more if the subscription has handled other events meanwhile. A redrive that gets a letter
 * through earns several, and brings the waiting aggregates forward, so that they follow ever faster.
 */
final class Healing {
    private static final long PROBE_PAUSE = Duration.ofSeconds(1).toNanos();

    /** So that a redrive that hangs does not stop the others. */
    private static final long PROBE_PAUSE_BESIDE_OTHERS = Duration.ofSeconds(30).toNanos();

    private static final int MOST_PROBES = 64;
    private static final int TOKENS_EARNED = 4;

    private final Desk desk;
    private final Plan plan;
    private final BooleanSupplier paused;
    private int tokens;
    private int running;
    private long handledBefore;
    private long lastStartOrEnd = -PROBE_PAUSE;
    private @Nullable Registration timer;
    private long timerNanos = Plan.NEVER;
    private volatile boolean stopped;

    Healing(Desk desk, Plan plan, BooleanSupplier paused) {
        this.desk = desk;
        this.plan = plan;
        this.paused = paused;
    }

    void review(Backlog backlog) {
        if (backlog.healable && plan.nextDue() == Plan.NEVER) {
            handledBefore = desk.handled(); // the trouble starts here
        }
        if (plan.review(backlog)) {
            setTimer();
        }
    }

    void stop() {
        stopped = true;
    }

    void startWhatIsDue() {
        if (desk.nanos() >= nextProbe()) {
            // What an earlier recovery has left says nothing of the service now.
            long handled = desk.handled();
            tokens = (int) Math.max(1, Math.min(handled - handledBefore, MOST_PROBES));
            handledBefore = handled;
        }
        for (Backlog due; tokens > 0 && mayStart() && (due = plan.takeDue()) != null; ) {
            start(due);
        }
        setTimer();
    }

    private boolean mayStart() {
        return running < plan.mostAtOnce() && !stopped && !paused.getAsBoolean();
    }

    private void start(Backlog backlog) {
        tokens--;
        running++;
        lastStartOrEnd = desk.nanos();
        Errand.Redrive redrive = backlog.errand().redrive(true);
        desk.call(backlog.aggregateId);
        Stages.whenDone(redrive.progressed, never -> desk.run(this::recovered));
        Stages.whenDone(redrive.done, error -> desk.run(this::ended));
    }

    private void recovered() {
        tokens = Math.min(tokens + TOKENS_EARNED, plan.mostAtOnce() - running + 1);
        plan.hurry();
        startWhatIsDue();
    }

    private void ended() {
        running--;
        lastStartOrEnd = desk.nanos();
        startWhatIsDue();
    }

    private long nextProbe() {
        return lastStartOrEnd + (running == 0 ? PROBE_PAUSE : PROBE_PAUSE_BESIDE_OTHERS);
    }

    private void setTimer() {
        long next = !mayStart() ? Plan.NEVER : tokens > 0 ? plan.nextDue() : Math.max(plan.nextDue(), nextProbe());
        if (next >= timerNanos && next < Plan.NEVER) {
            return; // it will run early, and be set again
        }
        if (timer != null) {
            timer.close();
        }
        timerNanos = next;
        timer = next == Plan.NEVER
                ? null
                : desk.later(Duration.ofNanos(Math.max(0, next - desk.nanos())), () -> {
                    timerNanos = Plan.NEVER;
                    startWhatIsDue();
                });
    }
}
