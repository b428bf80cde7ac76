package io.domainbus.core.annotation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.catchIllegalArgumentException;

import io.domainbus.BufferPolicy;
import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.core.annotation.TodoEvent.Completed;
import io.domainbus.core.annotation.TodoEvent.Created;
import io.domainbus.core.annotation.TodoEvent.Deleted;
import io.domainbus.core.annotation.TodoEvent.Ended;
import io.domainbus.core.annotation.elsewhere.ForeignBase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // the bus finds the handlers
class AnnotatedRefusalTest extends OnARealBus {
    private List<String> problemsOf(Object subscriber) {
        String message =
                catchIllegalArgumentException(() -> bus.register(subscriber)).getMessage();
        assertThat(message)
                .startsWith("Cannot register " + subscriber.getClass().getName() + ":\n");
        assertThat(bus.subscriptions()).isEmpty();
        return message.lines()
                .skip(1)
                .map(line -> line.substring("  - ".length()))
                .toList();
    }

    @Test
    void anObjectWithNoHandlerIsRefusedByItsClassName() {
        assertThat(problemsOf("text")).containsExactly("it has no @Subscribe method");
    }

    @Test
    void nullsAreRefusedByName() {
        assertThatNullPointerException().isThrownBy(() -> bus.register(null)).withMessageContaining("subscriber");
        assertThatNullPointerException()
                .isThrownBy(() -> bus.register(new ForeignBase(), options -> null))
                .withMessageContaining("options");
    }

    record Changed<T>(EventMetadata metadata, T value) implements DomainEvent {}

    @EventSubscriber(concurrency = 0)
    static class Faulty {
        @Subscribe
        void fine(Deleted event) {}

        @Subscribe
        void none() {}

        @Subscribe
        void two(Created event, int more) {}

        @Subscribe
        void text(String event) {}

        @Subscribe
        void generic(Changed<String> event) {}

        @Subscribe
        boolean answers(Created event) {
            return true;
        }

        @Subscribe
        void again(Created event) {}

        @Subscribe
        static void shared(Completed event) {}
    }

    @Test
    void everyProblemIsNamedInOneMessage() {
        assertThat(problemsOf(new Faulty()))
                .containsExactlyInAnyOrder(
                        "Faulty.none() must take one parameter, the event, but takes 0",
                        "Faulty.two(Created, int) must take one parameter, the event, but takes 2",
                        "Faulty.text(String) takes java.lang.String, which is not a DomainEvent",
                        "Faulty.generic(Changed) takes the parameterized type " + Changed.class.getName()
                                + "<java.lang.String>, but events are routed by class",
                        "Faulty.answers(Created) returns boolean, not void, a CompletionStage or a Vert.x Future",
                        "Faulty.answers(Created) and Faulty.again(Created) take the same event, Created",
                        "Faulty.shared(Completed) is static",
                        "@EventSubscriber's concurrency: concurrency must be at least 1, but is 0");
    }

    static class Generic<E extends DomainEvent> {
        @Subscribe
        void on(E event) {}
    }

    @Test
    void anErasedTypeArgumentIsRefusedRatherThanWidened() {
        assertThat(problemsOf(new Generic<Created>()))
                .singleElement()
                .asString()
                .contains("type variable E");
        assertThat(problemsOf(new Generic<Changed<String>>() {}))
                .singleElement()
                .asString()
                .contains("parameterized type");
    }

    static class Secretive {
        @Subscribe
        private void on(Created event) {}
    }

    static class SameName extends Secretive {
        @Subscribe
        void on(Created event) {}
    }

    static class Neighbour extends ForeignBase {
        @Subscribe
        void on(Created event) {}
    }

    @Test
    void aMethodThatOnlyLooksLikeAnOverrideIsASecondMethod() {
        assertThat(problemsOf(new SameName()))
                .containsExactly("SameName.on(Created) and Secretive.on(Created) take the same event, Created");
        assertThat(problemsOf(new Neighbour()))
                .containsExactly("Neighbour.on(Created) and ForeignBase.on(Created) take the same event, Created");
    }

    @EventSubscriber(covers = {TodoEvent.class, DomainEvent.class})
    static class Partial {
        @Subscribe
        void on(Completed event) {}
    }

    @Test
    void aSubscriberThatCoversASealedTypeNeedsAMethodForEachSubtype() {
        assertThat(problemsOf(new Partial()))
                .containsExactly(
                        "it covers TodoEvent, but has no method for Created",
                        "it covers TodoEvent, but has no method for Deleted",
                        "it covers DomainEvent, which is not sealed");
    }

    @EventSubscriber(covers = TodoEvent.class)
    static class Complete {
        @Subscribe
        void on(Created event) {}

        @Subscribe
        void on(Ended event) {}
    }

    @Test
    void aMethodForASupertypeCoversItsSubtypes() {
        assertThat(bus.register(new Complete()).name()).isEqualTo("Complete");
    }

    sealed interface Billed extends DomainEvent {}

    interface Audited extends DomainEvent {}

    record Refunded(EventMetadata metadata) implements Billed, Audited {}

    static class Torn {
        @Subscribe
        void on(Billed event) {}

        @Subscribe
        void on(Audited event) {}
    }

    static class Decided extends Torn {
        @Subscribe
        void on(Refunded event) {}
    }

    @Test
    void aTieThatSealingProvesIsRefusedUntilAMethodDecidesIt() {
        assertThat(problemsOf(new Torn()))
                .containsExactly("Torn.on(Audited) and Torn.on(Billed) are equally specific for Refunded:"
                        + " add a method that takes it");
        assertThat(bus.register(new Decided()).name()).isEqualTo("Decided");
    }

    @EventSubscriber(inline = true, capacity = 8, retries = 2, timeout = "5s", deduplicate = 0)
    static class Contradictory {
        @Subscribe
        CompletionStage<Void> on(Created event) {
            return CompletableFuture.completedStage(null);
        }
    }

    @EventSubscriber(buffer = BufferPolicy.Kind.UNBOUNDED, capacity = 8, retries = -1, name = " ")
    static class OutOfRange extends Complete {}

    @Test
    void badAndContradictoryOptionsAreNamed() {
        assertThat(problemsOf(new Contradictory()))
                .satisfiesExactly(
                        problem -> assertThat(problem).contains("inline", "cannot have a buffer"),
                        problem -> assertThat(problem).contains("inline", "cannot have retries"),
                        problem -> assertThat(problem).contains("timeout", "'5s' is not an ISO-8601 duration"),
                        problem -> assertThat(problem).contains("deduplicate", "at least 1"),
                        problem -> assertThat(problem).contains("Contradictory.on(Created) returns a stage"));
        assertThat(problemsOf(new OutOfRange()))
                .containsExactly(
                        "@EventSubscriber's name: name must not be blank",
                        "@EventSubscriber's buffer: an unbounded buffer has no capacity",
                        "@EventSubscriber's retry policy: retries must be at least 0, but is -1");
    }
}
