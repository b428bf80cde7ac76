package io.domainbus.testkit;

import static io.domainbus.testkit.EventBusAssertions.assertThat;
import static io.domainbus.testkit.TodoEvent.completed;
import static io.domainbus.testkit.TodoEvent.created;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.EventPublisher;
import io.domainbus.Registration;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.JdkEventBus;
import io.domainbus.testkit.TodoEvent.TodoCompleted;
import io.domainbus.testkit.TodoEvent.TodoCreated;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the examples of docs/testing.md. */
class TestingDocsTest {
    record TodoService(EventPublisher events) {
        String create(String title) {
            events.publish(new TodoCreated(created("todo-1").metadata(), title));
            return "todo-1";
        }

        void complete(String id) {
            events.publish(completed(id));
        }
    }

    @Nested
    @ExtendWith(EventBusExtension.class)
    class TodoServiceTest {
        @Test
        void completingATodoIsAnnounced(TestEventBus bus) {
            TodoService service = new TodoService(bus);

            service.complete(service.create("Buy milk"));

            assertThat(bus)
                    .hasPublishedExactly(TodoCreated.class, TodoCompleted.class)
                    .hasPublished(TodoCreated.class, event -> event.title().equals("Buy milk"))
                    .hasNoDeadLetters();
        }
    }

    @Nested
    class Configured {
        @RegisterExtension
        static final EventBusExtension BUSES = EventBusExtension.using(
                () -> TestEventBus.builder().retry(RetryPolicy.none()).build());

        @Test
        void hasItsSettings(TestEventBus bus) {
            assertThat(bus.subscribeAll(event -> {})
                            .options()
                            .retry()
                            .orElseThrow()
                            .retries())
                    .isZero();
        }
    }

    @Nested
    @ExtendWith(EventBusExtension.class)
    class Handlers {
        private final List<TodoCompleted> sent = new ArrayList<>();

        @Test
        void anOutage(TestEventBus bus) {
            Subscription mail = bus.subscribe(TodoCompleted.class, SubscriptionOptions.named("mail"), sent::add);
            Registration outage = bus.fail("mail");

            bus.publish(completed("todo-1"));
            bus.advance(Duration.ofMillis(700)); // retries after 100, 200 and 400 ms
            assertThat(bus).hasDeadLettersExactly("mail", TodoCompleted.class);

            outage.close();
            mail.redriveAll();
            assertThat(sent).hasSize(1);
        }

        @Test
        void aSlowHandler(TestEventBus bus) {
            SubscriptionOptions options = SubscriptionOptions.named("slow").attemptTimeout(Duration.ofSeconds(1));
            bus.subscribeAll(options.retry(RetryPolicy.none()), event -> bus.advance(Duration.ofSeconds(5)));

            bus.publish(created("todo-1"));

            assertThat(bus.failures().get(0).error()).isInstanceOf(TimeoutException.class);
        }

        @Test
        void aDuplicate(TestEventBus bus) {
            Set<String> done = new HashSet<>();
            bus.subscribe(TodoCompleted.class, each -> done.add(each.aggregateId()));
            TodoCompleted event = completed("todo-1");

            bus.publish(event);
            bus.redeliver(event);

            assertThat(done).containsExactly("todo-1");
        }

        @Test
        void aRealBus() {
            try (EventBus bus = JdkEventBus.create()) {
                bus.subscribe(TodoCompleted.class, sent::add);
                bus.publish(completed("todo-1"));

                assertThat(bus).becomesIdleWithin(Duration.ofSeconds(30)).hasNoDeadLetters();
                assertThat(sent).hasSize(1);
            }
        }
    }
}
