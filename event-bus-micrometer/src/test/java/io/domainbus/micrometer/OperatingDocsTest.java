package io.domainbus.micrometer;

import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BusObserver;
import io.domainbus.DeadLetter;
import io.domainbus.Registration;
import io.domainbus.StalledAggregate;
import io.domainbus.Subscription;
import io.domainbus.core.annotation.OnARealBus;
import io.domainbus.core.annotation.TodoEvent;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/operating.md; {@link TracingTest} has the one on tracing. */
class OperatingDocsTest extends OnARealBus {
    private final List<String> alerts = calls;

    @BeforeEach
    void subscribeABrokenMailer() {
        bus.subscribeAll(named("mail"), event -> {
            throw new IOException("down");
        });
    }

    @Test
    void stalledExplainsAnAggregate() {
        deliver(TodoEvent.created(), TodoEvent.completed());

        Subscription mail = bus.subscription("mail").orElseThrow();
        for (StalledAggregate stuck : mail.stalled(20)) {
            alerts.add("%s is %s, with %d behind it".formatted(stuck.aggregateId(), stuck.state(), stuck.waiting()));
        }

        assertThat(alerts).containsExactly("todo-1 is DEAD_LETTERED, with 1 behind it");
    }

    @Test
    void anObserverHearsOfLettersUntilItIsClosed() {
        Registration observing = bus.observe(new BusObserver() {
            @Override
            public void onDeadLetter(DeadLetter letter) {
                letter.error().ifPresent(error -> alerts.add(letter.subscription() + " gave up: " + error.message()));
            }
        });

        deliver(TodoEvent.created(), TodoEvent.completed());
        observing.close();
        bus.subscription("mail").orElseThrow().redriveAll();
        awaitIdle();

        assertThat(alerts).containsExactly("mail gave up: down");
    }

    @Test
    void metersAreBoundInOneLine() {
        MeterRegistry registry = new SimpleMeterRegistry();

        new EventBusMetrics(bus).bindTo(registry);

        deliver(TodoEvent.created());
        assertThat(registry.get("domainbus.dead.lettered").functionCounter().count())
                .isOne();
    }
}
