package io.domainbus.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.EventPublisher;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.SubscriptionOptions;
import io.domainbus.vertx.VertxEventBus;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs the programs of the README, "Getting started" and "Moving over". */
class GettingStartedTest {
    record TodoCompleted(EventMetadata metadata, String title) implements DomainEvent {}

    sealed interface OrderEvent extends DomainEvent {}

    record OrderPlaced(EventMetadata metadata, long cents) implements OrderEvent {}

    record OrderShipped(EventMetadata metadata) implements OrderEvent {}

    record Orders(EventPublisher events) {
        void place(String id, long cents) {
            events.publish(new OrderPlaced(EventMetadata.of(id, 1), cents));
        }
    }

    @EventSubscriber(name = "totals", inline = true)
    static final class Totals {
        long cents;

        @Subscribe
        void on(OrderPlaced event) {
            cents += event.cents();
        }
    }

    @Test
    void theFirstProgramHandlesItsEventBeforeItEnds() {
        PrintStream console = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            firstProgram();
        } finally {
            System.setOut(console);
        }

        assertThat(printed.toString(StandardCharsets.UTF_8)).contains("Done: Buy milk");
    }

    private static void firstProgram() {
        try (EventBus bus = VertxEventBus.create()) {
            bus.subscribe(TodoCompleted.class, event -> System.out.println("Done: " + event.title()));

            bus.publish(new TodoCompleted(EventMetadata.of("todo-1", 2), "Buy milk"));
        } // closing waits until every accepted event is handled
    }

    @Test
    void aFollowUpComesAfterItsCauseAndSharesItsCorrelation() {
        List<OrderEvent> history = new ArrayList<>();

        try (EventBus bus = VertxEventBus.create()) {
            bus.subscribe(OrderEvent.class, SubscriptionOptions.named("history"), history::add);
            bus.subscribe(
                    OrderPlaced.class, SubscriptionOptions.named("shipping").concurrency(8), placed -> {
                        EventMetadata next =
                                EventMetadata.of(placed.aggregateId(), 2).causedBy(placed);
                        bus.publish(new OrderShipped(next));
                    });

            new Orders(bus).place("order-42", 1999);
        }

        assertThat(history).hasExactlyElementsOfTypes(OrderPlaced.class, OrderShipped.class);
        assertThat(history.get(1).metadata().correlationId())
                .isEqualTo(history.get(0).metadata().correlationId());
    }

    @Test
    void anInlineSubscriberHasRunWhenPublishReturns() {
        try (EventBus bus = VertxEventBus.create()) {
            Totals totals = new Totals();
            bus.register(totals);

            new Orders(bus).place("order-42", 1999);

            assertThat(totals.cents).isEqualTo(1999);
        }
    }
}
