package io.domainbus.core.annotation;

import static io.domainbus.core.annotation.TodoEvent.completed;
import static io.domainbus.core.annotation.TodoEvent.created;
import static io.domainbus.core.annotation.TodoEvent.deleted;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.HandlerError;
import io.domainbus.Subscribe;
import io.domainbus.Subscription;
import io.domainbus.core.annotation.TodoEvent.Completed;
import io.domainbus.core.annotation.TodoEvent.Created;
import io.domainbus.core.annotation.TodoEvent.Ended;
import io.domainbus.core.annotation.elsewhere.ForeignBase;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"UnusedMethod", "UnusedVariable", "EffectivelyPrivate"}) // the bus calls the handlers
class AnnotatedDispatchTest extends OnARealBus {
    record Other(EventMetadata metadata) implements DomainEvent {}

    record Changed<T>(EventMetadata metadata, T value) implements DomainEvent {}

    private static EventMetadata metadata(String aggregateId) {
        return EventMetadata.of(aggregateId, 1);
    }

    @Test
    void eachEventGoesToItsOneMostSpecificMethod() {
        bus.register(new Object() {
            @Subscribe
            public void a(DomainEvent event) {
                calls.add("any");
            }

            @Subscribe
            private void b(Completed event) {
                calls.add("completed");
            }

            @Subscribe
            protected void c(TodoEvent event) {
                calls.add("todo");
            }

            @Subscribe
            void d(Ended event) {
                calls.add("ended");
            }
        });

        deliver(created(), completed(), deleted(), new Other(metadata("todo-1")));

        assertThat(calls).containsExactly("todo", "completed", "ended", "any");
        assertThat(bus.subscriptions()).hasSize(1);
    }

    private class Base {
        @Subscribe
        void on(Created event) {
            calls.add("base created");
        }

        @Subscribe
        void on(Completed event) {
            calls.add("base completed");
        }

        @Subscribe
        private void on(TodoEvent.Deleted event) {
            calls.add("base deleted");
        }
    }

    @Test
    void anOverrideCountsOnceWithOrWithoutTheAnnotation() {
        bus.register(new Base() {
            @Override
            @Subscribe
            void on(Created event) {
                calls.add("annotated override");
            }

            @Override
            void on(Completed event) {
                calls.add("plain override");
            }
        });

        deliver(created(), completed(), deleted());

        assertThat(calls).containsExactly("annotated override", "plain override", "base deleted");
    }

    @Test
    void anEventWithNoMethodIsNotEvenAccepted() {
        Subscription subscription = bus.register(new Base());

        deliver(new Other(metadata("other-1")), created());

        assertThat(subscription.stats().accepted()).isEqualTo(1);
    }

    @Test
    void aPackagePrivateMethodIsInheritedFromAnotherPackage() {
        ForeignBase subscriber = new ForeignBase() {};
        bus.register(subscriber);

        deliver(created());

        assertThat(subscriber.created).isEqualTo(1);
    }

    interface Listener<E> {
        @Subscribe
        void on(E event);
    }

    abstract class Projection<E extends TodoEvent> implements Listener<E> {
        @Override
        @Subscribe
        public void on(E event) {
            calls.add("generic " + event.getClass().getSimpleName());
        }
    }

    @Test
    void aGenericMethodTakesTheTypeThatItsSubclassGives() {
        bus.register(new Projection<Ended>() {});

        deliver(created(), completed());

        assertThat(calls).containsExactly("generic Completed");
    }

    @Test
    void bridgeMethodsCauseNoSecondCallAndWidenNothing() {
        Subscription subscription = bus.register(new Projection<Created>() {
            @Override
            @Subscribe
            public void on(Created event) {
                calls.add("created");
            }
        });

        deliver(created(), completed());

        assertThat(calls).containsExactly("created");
        assertThat(subscription.stats().accepted()).isEqualTo(1);
    }

    interface Greeter {
        List<String> out();

        @Subscribe
        default void on(Created event) {
            out().add("default");
        }
    }

    @Test
    void aDefaultMethodHandlesEvenOnALambda() {
        bus.register((Greeter) () -> calls);

        deliver(created());

        assertThat(calls).containsExactly("default");
    }

    @Test
    void aMethodsOwnTypeVariableAndAWildcardMeanTheirBounds() {
        bus.register(new Object() {
            @Subscribe
            <E extends Ended> void ended(E event) {
                calls.add("ended");
            }

            @Subscribe
            void changed(Changed<?> event) {
                calls.add("changed to " + event.value());
            }
        });

        deliver(created(), completed(), new Changed<>(metadata("todo-1"), 7));

        assertThat(calls).containsExactly("ended", "changed to 7");
    }

    @Test
    void eachInstanceOfAClassGetsItsOwnCalls() {
        ForeignBase first = new ForeignBase();
        ForeignBase second = new ForeignBase();
        bus.register(first).close();
        bus.register(second);

        deliver(created());

        assertThat(List.of(first.created, second.created)).containsExactly(0, 1);
    }

    @Test
    void aSubscriberFromAnotherClassLoaderIsCalled() throws Exception {
        class Plugin extends ClassLoader {
            Plugin() {
                super(ForeignBase.class.getClassLoader());
            }

            Class<?> copyOfForeignBase() throws IOException {
                try (InputStream file = ForeignBase.class.getResourceAsStream("ForeignBase.class")) {
                    byte[] bytes = file.readAllBytes();
                    return defineClass(null, bytes, 0, bytes.length);
                }
            }
        }
        Object subscriber = new Plugin().copyOfForeignBase().getConstructor().newInstance();
        bus.register(subscriber);

        deliver(created());

        assertThat(subscriber).isNotInstanceOf(ForeignBase.class).hasFieldOrPropertyWithValue("created", 1);
    }

    @Test
    void aReturnedStageOrFutureHoldsBackItsAggregateAlone() throws InterruptedException {
        CompletableFuture<Void> stage = new CompletableFuture<>();
        Promise<String> promise = Promise.promise();
        CountDownLatch othersRan = new CountDownLatch(1);
        bus.register(
                new Object() {
                    @Subscribe
                    CompletableFuture<Void> on(Created event) {
                        return stage;
                    }

                    @Subscribe
                    Future<String> on(Changed<?> event) {
                        return promise.future();
                    }

                    @Subscribe
                    void on(Other event) {
                        calls.add(event.aggregateId() + " on a worker: "
                                + bus.scheduler().mayBlock());
                        othersRan.countDown();
                    }
                },
                options -> options.concurrency(3));

        bus.publishAll(List.of(
                new Created(metadata("a")),
                new Changed<>(metadata("b"), 1),
                new Other(metadata("a")),
                new Other(metadata("b")),
                new Other(metadata("c"))));
        othersRan.await();
        assertThat(calls).containsExactly("c on a worker: true");

        stage.complete(null);
        promise.complete("done");
        awaitIdle();
        assertThat(calls).hasSize(3);
    }

    @Test
    void methodsThatAllReturnStagesRunOnAnEventLoop() {
        bus.register(new Object() {
            @Subscribe
            Future<Void> on(Created event) {
                calls.add("on a loop: " + !bus.scheduler().mayBlock());
                return Future.succeededFuture();
            }
        });

        deliver(created());

        assertThat(calls).containsExactly("on a loop: true");
    }

    @Test
    void throwsFailedStagesAndNullStagesAreStoredUnwrapped() {
        Subscription subscription = bus.register(
                new Object() {
                    @Subscribe
                    void on(Created event) throws IOException {
                        throw new IOException("checked");
                    }

                    @Subscribe
                    Future<Void> on(Completed event) {
                        return Future.failedFuture(new IllegalStateException("failed"));
                    }

                    @Subscribe
                    CompletionStage<Void> on(Ended event) {
                        return null;
                    }

                    @Subscribe
                    Future<Void> on(Other event) {
                        return null;
                    }
                },
                options -> options.continueAfterDeadLetter());

        deliver(created(), completed(), deleted(), new Other(metadata("todo-1")));

        assertThat(errorsOf(subscription))
                .extracting(error -> error.type() + ": " + error.message())
                .containsExactly(
                        "java.io.IOException: checked",
                        "java.lang.IllegalStateException: failed",
                        "java.lang.NullPointerException: The handler returned null instead of a stage",
                        "java.lang.NullPointerException: The handler returned null instead of a stage");
    }

    interface Billed extends DomainEvent {}

    interface Audited extends DomainEvent {}

    record OnlyBilled(EventMetadata metadata) implements Billed {}

    record OnlyAudited(EventMetadata metadata) implements Audited {}

    record Both(EventMetadata metadata) implements Billed, Audited {}

    record Settled(EventMetadata metadata) implements Billed, Audited {}

    class Ledger {
        @Subscribe
        void on(Billed event) {
            calls.add("billed");
        }

        @Subscribe
        void on(Audited event) {
            calls.add("audited");
        }

        @Subscribe
        void on(Settled event) {
            calls.add("settled");
        }
    }

    @Test
    void anEventWithTwoEquallySpecificMethodsFailsAndCallsNeither() {
        Subscription subscription = bus.register(new Ledger());

        deliver(
                new Both(metadata("a")),
                new OnlyBilled(metadata("b")),
                new OnlyAudited(metadata("b")),
                new Settled(metadata("b")));

        assertThat(calls).containsExactly("billed", "audited", "settled");
        assertThat(errorsOf(subscription))
                .extracting(HandlerError::message)
                .containsExactly("Ledger.on(Audited) and Ledger.on(Billed) are equally specific for Both:"
                        + " add a method that takes it");
    }

    static class Invoice implements DomainEvent {
        private final EventMetadata metadata = EventMetadata.of("a", 1);

        @Override
        public EventMetadata metadata() {
            return metadata;
        }
    }

    static final class AuditedInvoice extends Invoice implements Audited {}

    /** The methods' names put the class before the interface in one, and after it in the other. */
    class ClassFirst {
        @Subscribe
        void first(Invoice event) {
            calls.add("invoice");
        }

        @Subscribe
        void second(Audited event) {
            calls.add("audited");
        }
    }

    class InterfaceFirst {
        @Subscribe
        void first(Audited event) {
            calls.add("audited");
        }

        @Subscribe
        void second(Invoice event) {
            calls.add("invoice");
        }
    }

    @Test
    void aClassAndAnInterfaceTieForASubclassThatHasBoth() {
        List<Subscription> subscriptions = List.of(bus.register(new ClassFirst()), bus.register(new InterfaceFirst()));

        deliver(new AuditedInvoice());

        assertThat(calls).isEmpty();
        assertThat(subscriptions)
                .flatMap(this::errorsOf)
                .hasSize(2)
                .allMatch(error -> error.message().contains("equally specific"));
    }
}
