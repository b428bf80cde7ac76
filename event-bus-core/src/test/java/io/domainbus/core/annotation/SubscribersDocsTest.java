package io.domainbus.core.annotation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.EventSubscriber;
import io.domainbus.ProcessedEventStore;
import io.domainbus.Subscribe;
import io.domainbus.Subscription;
import io.domainbus.core.annotation.TodoEvent.Completed;
import io.domainbus.core.annotation.TodoEvent.Created;
import io.domainbus.core.annotation.TodoEvent.Deleted;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/subscribers.md. */
@SuppressWarnings({"UnusedMethod", "UnusedVariable", "ClassCanBeStatic"}) // the bus calls the handlers
class SubscribersDocsTest extends OnARealBus {
    @EventSubscriber(name = "open-todos", covers = TodoEvent.class)
    final class OpenTodos {
        final Set<String> ids = ConcurrentHashMap.newKeySet();

        @Subscribe
        void on(Created event) {
            ids.add(event.aggregateId());
        }

        @Subscribe
        void on(TodoEvent.Ended event) { // Completed and Deleted
            ids.remove(event.aggregateId());
        }
    }

    @Test
    void oneObjectIsOneSubscription() {
        OpenTodos openTodos = new OpenTodos();
        Subscription subscription = bus.register(openTodos);

        deliver(TodoEvent.created());
        assertThat(openTodos.ids).containsExactly("todo-1");
        deliver(TodoEvent.deleted());
        assertThat(openTodos.ids).isEmpty();
        assertThat(subscription.name()).isEqualTo("open-todos");
    }

    private CompletionStage<Void> sendMail(Completed event) {
        calls.add("mail");
        return CompletableFuture.completedStage(null);
    }

    @EventSubscriber(name = "mail", concurrency = 16, retries = 5, timeout = "PT10S")
    final class Congratulations {
        @Subscribe
        CompletionStage<Void> on(Completed event) {
            return sendMail(event);
        }
    }

    @Test
    void optionsCanBeAdjusted() {
        ProcessedEventStore store = ProcessedEventStore.inMemory(10);
        Completed event = TodoEvent.completed();

        bus.register(new Congratulations(), options -> options.deduplicate(store));

        deliver(event, event);
        assertThat(calls).containsExactly("mail");
    }

    @EventSubscriber(covers = TodoEvent.class)
    final class Stats {
        @Subscribe
        int on(Created event) {
            return 1;
        }

        @Subscribe
        void on(Deleted event) {}
    }

    @Test
    void aRefusalReadsAsShown() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bus.register(new Stats()))
                .withMessageEndingWith("""
                Stats:
                  - Stats.on(Created) returns int, not void, a CompletionStage or a Vert.x Future
                  - it covers TodoEvent, but has no method for Completed\
                """);
    }
}
