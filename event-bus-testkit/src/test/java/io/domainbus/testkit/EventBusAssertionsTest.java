package io.domainbus.testkit;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.testkit.EventBusAssertions.assertThat;
import static io.domainbus.testkit.TodoEvent.completed;
import static io.domainbus.testkit.TodoEvent.created;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.RetryPolicy;
import io.domainbus.core.JdkEventBus;
import io.domainbus.testkit.TodoEvent.TodoArchived;
import io.domainbus.testkit.TodoEvent.TodoCompleted;
import io.domainbus.testkit.TodoEvent.TodoCreated;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.Test;

class EventBusAssertionsTest {
    private static final String PUBLISHED = """

            but the bus published:
              1. a v1: TodoCreated[title=Buy milk]
              2. b v1: TodoCreated[title=Buy milk]
              3. a v2: TodoCompleted[title=Buy milk]\
            """;

    private final TestEventBus bus = TestEventBus.create();

    private void publishThree() {
        bus.publishAll(List.of(created("a"), created("b"), completed("a")));
    }

    private static ThrowableAssertAlternative<AssertionError> fails(ThrowingCallable assertion) {
        return assertThatExceptionOfType(AssertionError.class).isThrownBy(assertion);
    }

    private static void failsExpecting(String expected, ThrowingCallable assertion) {
        fails(assertion).withMessage("Expected the bus to have published " + expected + PUBLISHED);
    }

    @Test
    void whatIsTruePasses() {
        assertThat(bus).hasPublishedNothing().hasPublishedExactly();
        publishThree();

        assertThat(bus)
                .hasPublishedExactly(TodoCreated.class, TodoEvent.class, TodoCompleted.class)
                .hasPublishedInOrder(TodoCreated.class, TodoCompleted.class)
                .hasPublished(TodoCompleted.class)
                .hasPublished(TodoCreated.class, event -> event.aggregateId().equals("b"))
                .hasPublishedSatisfying(
                        TodoCreated.class,
                        event -> assertThat(event.aggregateId()).isEqualTo("b"))
                .hasPublishedTimes(TodoCreated.class, 2)
                .hasNotPublished(TodoArchived.class)
                .hasNoDeadLetters()
                .forAggregate("a")
                .hasPublishedExactly(TodoCreated.class, TodoCompleted.class);
    }

    @Test
    void whatIsFalseFailsAndListsWhatWasPublished() {
        publishThree();

        failsExpecting(
                "exactly [TodoCreated, TodoCompleted]",
                () -> assertThat(bus).hasPublishedExactly(TodoCreated.class, TodoCompleted.class));
        failsExpecting(
                "exactly [TodoCreated, TodoCompleted, TodoCreated]",
                () -> assertThat(bus).hasPublishedExactly(TodoCreated.class, TodoCompleted.class, TodoCreated.class));
        failsExpecting(
                "[TodoCompleted, TodoCreated] in that order",
                () -> assertThat(bus).hasPublishedInOrder(TodoCompleted.class, TodoCreated.class));
        failsExpecting("a TodoArchived", () -> assertThat(bus).hasPublished(TodoArchived.class));
        failsExpecting("a matching TodoCreated", () -> assertThat(bus).hasPublished(TodoCreated.class, e -> false));
        failsExpecting("1 of TodoCreated", () -> assertThat(bus).hasPublishedTimes(TodoCreated.class, 1));
        failsExpecting("no TodoEvent", () -> assertThat(bus).hasNotPublished(TodoEvent.class));
        failsExpecting("nothing", () -> assertThat(bus).hasPublishedNothing());
        fails(() -> assertThat(bus).as("100%% done").forAggregate("b").hasPublished(TodoCompleted.class))
                .withMessageContainingAll("done] Expected aggregate 'b' to have published a TodoCompleted", PUBLISHED);
    }

    @Test
    void aFailedRequirementIsQuoted() {
        publishThree();

        fails(() -> assertThat(bus)
                        .hasPublishedSatisfying(
                                TodoCompleted.class,
                                event -> assertThat(event.title()).isEqualTo("50%s")))
                .withMessageContainingAll("expected: \"50%s\"", "but was: \"Buy milk\"", PUBLISHED);
    }

    @Test
    void aLongListIsCut() {
        IntStream.range(0, 150).forEach(i -> bus.publish(created("todo-" + i)));

        fails(() -> assertThat(bus).hasPublishedNothing()).withMessageEndingWith("and 50 more");
    }

    @Test
    void deadLettersAreAssertedAndListed() {
        bus.subscribeAll(named("mail").retry(RetryPolicy.none()), event -> {});
        bus.failNext("mail", 1, new IOException("down"));
        publishThree();
        String letters = """
                but the dead letters are:
                  1. 'mail', a v1: TodoCreated[title=Buy milk] (java.io.IOException: down)
                  2. 'mail', a v2: TodoCompleted[title=Buy milk] (parked)\
                """;

        assertThat(bus)
                .hasDeadLettersExactly("mail", TodoCreated.class, TodoCompleted.class)
                .hasDeadLetter("mail", TodoCompleted.class)
                .hasDeadLetterSatisfying(
                        "mail",
                        TodoEvent.class,
                        letter -> assertThat(letter.error()).isEmpty());
        fails(() -> assertThat(bus).hasNoDeadLetters()).withMessage("Expected no dead letters\n" + letters);
        fails(() -> assertThat(bus).hasDeadLetter("other", TodoCreated.class)).withMessageEndingWith(letters);
        fails(() -> assertThat(bus).hasDeadLettersExactly("mail", TodoCreated.class))
                .withMessageEndingWith(letters);
        fails(() -> assertThat(bus)
                        .hasDeadLetterSatisfying(
                                "mail",
                                TodoCreated.class,
                                letter -> assertThat(letter.retryCount()).isOne()))
                .withMessageContainingAll("expected: 1", letters);
    }

    @Test
    void aRealBusIsAwaitedThroughRetriesAndFollowUps() {
        List<DomainEvent> seen = new CopyOnWriteArrayList<>();
        try (EventBus real = JdkEventBus.create()) {
            real.subscribe(TodoCompleted.class, seen::add);
            real.subscribe(TodoCreated.class, event -> {
                seen.add(event);
                if (seen.size() == 1) {
                    throw new IOException("once");
                }
                real.publish(completed("a"));
            });

            real.publish(created("a"));

            assertThat(real).becomesIdleWithin(Duration.ofMinutes(1)).hasNoDeadLetters();
            assertThat(seen).hasSize(3);
        }
    }

    @Test
    void aBusThatStaysBusySaysWhy() {
        bus.subscribeAll(named("fine"), event -> {});
        bus.subscribeAsync(TodoCreated.class, named("stuck"), event -> new CompletableFuture<>());
        bus.publish(created("a"));

        fails(() -> assertThat(bus).becomesIdleWithin(Duration.ofSeconds(5))).withMessage("""
                Expected the bus to be idle within PT5S, but:
                  1. 'stuck' has 1 pending
                     RUNNING_LONG a v1: TodoCreated[title=Buy milk]\
                """);
    }
}
