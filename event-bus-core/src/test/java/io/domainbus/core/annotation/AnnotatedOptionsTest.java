package io.domainbus.core.annotation;

import static io.domainbus.BufferPolicy.Kind.DROPPING;
import static io.domainbus.BufferPolicy.Kind.SLIDING;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.BufferPolicy;
import io.domainbus.EventSubscriber;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscribe;
import io.domainbus.SubscriptionOptions;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AnnotatedOptionsTest extends OnARealBus {
    static class Plain {
        @Subscribe
        void on(TodoEvent event) {}
    }

    private static SubscriptionOptions optionsOf(Object subscriber) {
        var access = new AnnotatedSubscriber.Access(Method.class.getModule(), Method::trySetAccessible);
        return AnnotatedSubscriber.of(subscriber, UnaryOperator.identity(), access)
                .options();
    }

    @Test
    void whatIsNotDeclaredIsLeftToTheBus() {
        @EventSubscriber
        class Bare extends Plain {}

        assertThat(optionsOf(new Plain())).isSameAs(SubscriptionOptions.defaults());
        assertThat(optionsOf(new Bare())).isSameAs(SubscriptionOptions.defaults());
    }

    @EventSubscriber(
            name = "full",
            buffer = SLIDING,
            capacity = 8,
            concurrency = 4,
            retries = 5,
            retryDelay = "PT1S",
            maxDelay = "PT3S",
            abortOn = IOException.class,
            timeout = "PT0.25S",
            continueAfterDeadLetter = true,
            deduplicate = 10)
    static class Full extends Plain {}

    @Test
    void everyElementReachesTheOptions() {
        SubscriptionOptions options = optionsOf(new Full());
        RetryPolicy retry = options.retry().orElseThrow();

        assertThat(options.name()).contains("full");
        assertThat(options.buffer()).contains(BufferPolicy.sliding(8));
        assertThat(options.concurrency()).isEqualTo(4);
        assertThat(options.attemptTimeout()).contains(ofMillis(250));
        assertThat(options.continuesAfterDeadLetter()).isTrue();
        assertThat(options.processedEvents()).isPresent();
        assertThat(retry.retries()).isEqualTo(5);
        assertThat(IntStream.of(1, 2, 3).mapToObj(retry::delayBefore))
                .containsExactly(ofSeconds(1), ofSeconds(2), ofSeconds(3));
        assertThat(retry.isRetryable(new IOException())).isFalse();
    }

    @Test
    void oneElementOfAPolicyLeavesTheOthersAtTheirDefaults() {
        @EventSubscriber(capacity = 8, fixedDelay = true)
        class Sized extends Plain {}
        @EventSubscriber(buffer = DROPPING, jitter = 0.5)
        class Lossy extends Plain {}

        RetryPolicy fixed = optionsOf(new Sized()).retry().orElseThrow();
        RetryPolicy jittered = optionsOf(new Lossy()).retry().orElseThrow();

        assertThat(optionsOf(new Sized()).buffer()).contains(BufferPolicy.bounded(8));
        assertThat(optionsOf(new Lossy()).buffer()).contains(BufferPolicy.dropping(1024));
        assertThat(fixed.retries()).isEqualTo(3);
        assertThat(fixed.delayBefore(3)).isEqualTo(ofMillis(100));
        assertThat(IntStream.range(0, 20).mapToObj(i -> jittered.delayBefore(1)).distinct())
                .hasSizeGreaterThan(1);
    }

    @Test
    void theAnnotationIsInheritedAndCanBeAdjusted() {
        assertThat(bus.register(new Full() {}).name()).isEqualTo("full");
        assertThat(bus.register(new Full(), options -> options.name("second")).name())
                .isEqualTo("second");
    }

    @Test
    void anInlineSubscriberRunsOnThePublishersThread() {
        @EventSubscriber(inline = true)
        class Inline {
            @Subscribe
            @SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // the bus calls it
            void on(TodoEvent event) {
                calls.add(Thread.currentThread().getName());
            }
        }
        bus.register(new Inline());

        bus.publish(TodoEvent.created());

        assertThat(calls).containsExactly(Thread.currentThread().getName());
    }
}
