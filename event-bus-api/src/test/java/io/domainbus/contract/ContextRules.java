package io.domainbus.contract;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.contract.Events.event;
import static io.domainbus.contract.Events.events;
import static io.domainbus.contract.Events.label;
import static io.domainbus.contract.OrderEvent.paid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.ContextPropagator;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.contract.OrderEvent.Paid;
import io.domainbus.contract.OrderEvent.Placed;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

/** The publisher's context travels with its events. */
abstract class ContextRules extends QueuedScenario {
    private static final ThreadLocal<String> user = new ThreadLocal<>();

    private final Queue<String> seen = new ConcurrentLinkedQueue<>();

    ContextRules(BusFixture fixture) {
        super(fixture);
        settings.propagators.add(() -> {
            String captured = user.get();
            return captured == null ? null : () -> actAs(captured);
        });
        probe.onEach(event -> seen.add(label(event) + " " + user.get()));
    }

    private static AutoCloseable actAs(String name) {
        String before = user.get();
        user.set(name);
        return () -> user.set(before);
    }

    private static void as(String name, Runnable action) {
        user.set(name);
        try {
            action.run();
        } finally {
            user.remove();
        }
    }

    @Test
    void itIsPresentOnFirstAttemptAndRetryAndAbsentForTheNextEvent() {
        subscribe(mail().retry(QUICKLY), probe.failTimes("a1", 1));

        as("user-1", () -> publish("a1"));
        publish("a2");
        as("user-2", () -> bus().publishAll(events("a3", "a4")));
        as("user-3", () -> bus().publishAndSettle(events("a5")));
        idle();

        assertThat(seen).containsExactly("a1 user-1", "a1 user-1", "a2 null", "a3 user-2", "a4 user-2", "a5 user-3");
    }

    @Test
    void itIsCapturedAtTheCallNotWhenRoomComes() {
        stuck(mail().buffer(bounded(1)));

        as("user-1", () -> bus().publishAsync(event("a1")));
        probe.releaseAll();

        awaitCompleted(probe, "a1");
        assertThat(seen).containsExactly("x0 null", "a1 user-1");
    }

    @Test
    void itTravelsOnWithFollowUpEvents() {
        subscribe(Placed.class, options("reacts"), new Probe().onEach(event -> bus().publish(paid("a", 2))));
        subscribe(Paid.class, mail(), probe);

        as("user-1", () -> publish("a1"));
        idle();

        assertThat(seen).containsExactly("a2 user-1");
    }

    @Test
    void aCaptureThatThrowsRefusesTheCall() {
        settings.propagators.add(() -> {
            throw new IllegalStateException("no trace");
        });
        Subscription mail = subscribe(mail(), probe);

        assertThatThrownBy(() -> publish("a1")).hasMessageContaining("no trace");

        assertThat(mail.stats().accepted()).isZero();
    }

    @Test
    void aRestoreThatThrowsFailsTheAttemptAndLeavesNoContextBehind() {
        ContextPropagator.Captured broken = () -> {
            throw new IllegalStateException("no trace");
        };
        settings.propagators.add(() -> user.get() == null ? null : broken);
        Subscription mail = subscribe(mail().retry(RetryPolicy.none()).continueAfterDeadLetter(), probe);

        as("user-1", () -> publish("a1"));
        publish("a2");
        idle();

        assertThat(lettered(mail)).containsExactly("a1");
        assertThat(seen).containsExactly("a2 null");
    }
}
