package io.domainbus.core;

import static io.domainbus.SubscriptionOptions.named;
import static io.domainbus.contract.Events.event;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.InlineHandlerException;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.contract.OrderEvent.Shipped;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What must fit into a heap of 64 MB, tried in a JVM of its own. */
final class SmallHeapTest {
    private static final int AGGREGATES = 10_000_000;

    @ParameterizedTest
    @ValueSource(strings = {"one at a time", "eight at a time", "async"})
    void tenMillionDistinctAggregatesPassThrough(String how, @TempDir Path folder) throws Exception {
        assertThat(outputOf(how, folder)).contains("handled " + AGGREGATES);
    }

    @Test
    void aRunawayInlineCascadeIsRefusedWithoutFillingIt(@TempDir Path folder) throws Exception {
        assertThat(outputOf("runaway", folder)).contains("refused by CascadeLimitException");
    }

    @Test
    void fortyThousandLettersWithErrorsOfTheirOwnFit(@TempDir Path folder) throws Exception {
        assertThat(outputOf("outage", folder)).contains("40000 letters");
    }

    private static String outputOf(String job, Path folder) throws Exception {
        Path output = folder.resolve("output.txt");
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapTest.class.getName(),
                        job)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            jvm.waitFor();
            return Files.readString(output);
        } finally {
            jvm.destroyForcibly();
        }
    }

    public static void main(String[] arguments) {
        try (EventBus bus = JdkEventBus.create()) {
            SubscriptionOptions eight = named("count").concurrency(8);
            switch (arguments[0]) {
                case "one at a time" -> passThrough(bus, bus.subscribeAll(event -> {}));
                case "eight at a time" -> passThrough(bus, bus.subscribeAll(eight, event -> {}));
                case "async" ->
                    passThrough(bus, bus.subscribeAsync(Shipped.class, eight, event -> completedFuture(null)));
                case "outage" -> failThroughout(bus);
                default -> runAway(bus);
            }
        }
    }

    private static void passThrough(EventBus bus, Subscription subscription) {
        for (int n = 0; n < AGGREGATES; n++) {
            bus.publish(
                    new Shipped(new EventMetadata(new UUID(0, n), "order-" + n, 1, Instant.EPOCH, "c", null, null)));
        }
        bus.whenIdle().toCompletableFuture().join();
        System.out.println("handled " + subscription.stats().handled());
    }

    private static void failThroughout(EventBus bus) {
        bus.subscribeAll(named("mail").retry(RetryPolicy.fixed(Duration.ZERO, 1)), event -> {
            throw new IOException("No answer for " + event.aggregateId());
        });
        for (int n = 0; n < 40_000; n++) {
            bus.publish(new Shipped(EventMetadata.of("order-" + n, 1)));
        }
        bus.whenIdle().toCompletableFuture().join();
        System.out.println(bus.deadLetters().size() + " letters");
        Runtime.getRuntime().halt(0); // a close would list them all
    }

    private static void runAway(EventBus bus) {
        bus.subscribeAll(named("doubles").inline(), event -> bus.publishAll(List.of(event, event)));
        try {
            bus.publish(event("a1"));
        } catch (InlineHandlerException refusal) {
            System.out.println("refused by " + refusal.getCause().getClass().getSimpleName());
        }
    }
}
