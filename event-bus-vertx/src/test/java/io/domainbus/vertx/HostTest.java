package io.domainbus.vertx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventBusException;
import io.domainbus.EventMetadata;
import io.domainbus.core.JdkEventBus;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A small application. The build's {@code hosts} run it under each framework's BOM, and say which Vert.x that gives. */
class HostTest {
    private static final String VERTX = System.getProperty("host.vertx", "5.2");

    record TodoCompleted(EventMetadata metadata, String title) implements DomainEvent {}

    @Test
    void theJdkBusRunsAnywhere() {
        assertRuns(JdkEventBus.create());
    }

    @Test
    void theVertxBusRunsOrSaysWhatToUseInstead() {
        if (VERTX.equals("none")) {
            assertThatExceptionOfType(EventBusException.class)
                    .isThrownBy(VertxEventBus::create)
                    .withMessageContainingAll("Netty", "JdkEventBus");
        } else {
            assertThat(Vertx.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .getPath())
                    .contains("vertx-core-" + VERTX + ".");
            assertRuns(VertxEventBus.create());
        }
    }

    private static void assertRuns(EventBus bus) {
        Queue<String> done = new ConcurrentLinkedQueue<>();
        AtomicBoolean failedOnce = new AtomicBoolean();
        try (bus) {
            bus.subscribe(TodoCompleted.class, event -> done.add("blocking " + event.title()));
            bus.subscribeAsync(
                    TodoCompleted.class,
                    event -> failedOnce.getAndSet(true)
                            ? CompletableFuture.completedFuture(done.add("retried " + event.title()))
                            : CompletableFuture.failedFuture(new IOException("down")));

            bus.publish(new TodoCompleted(EventMetadata.of("todo-1", 2), "Buy milk"));
        }

        assertThat(done).containsExactlyInAnyOrder("blocking Buy milk", "retried Buy milk");
    }
}
