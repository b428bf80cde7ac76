package io.domainbus;

import static io.domainbus.BufferPolicy.bounded;
import static io.domainbus.BufferPolicy.dropping;
import static io.domainbus.BufferPolicy.sliding;
import static io.domainbus.BufferPolicy.unbounded;
import static io.domainbus.SubscriptionOptions.named;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class SubscriptionOptionsTest {
    @Test
    void eachSettingSurvivesTheOthersAndLeavesTheOriginalAsItWas() {
        SubscriptionOptions original = named("mail");
        RetryPolicy retry = RetryPolicy.none();
        ProcessedEventStore store = ProcessedEventStore.inMemory(1);

        SubscriptionOptions changed = original.buffer(sliding(3))
                .concurrency(4)
                .retry(retry)
                .attemptTimeout(ofSeconds(5))
                .continueAfterDeadLetter()
                .deduplicate(store)
                .name("post");

        assertThat(changed)
                .returns(Optional.of("post"), SubscriptionOptions::name)
                .returns(Optional.of(sliding(3)), SubscriptionOptions::buffer)
                .returns(4, SubscriptionOptions::concurrency)
                .returns(Optional.of(retry), SubscriptionOptions::retry)
                .returns(Optional.of(ofSeconds(5)), SubscriptionOptions::attemptTimeout)
                .returns(true, SubscriptionOptions::continuesAfterDeadLetter)
                .returns(Optional.of(store), SubscriptionOptions::processedEvents);
        assertThat(original)
                .returns(Optional.of("mail"), SubscriptionOptions::name)
                .returns(false, SubscriptionOptions::isInline)
                .returns(Optional.empty(), SubscriptionOptions::buffer)
                .returns(1, SubscriptionOptions::concurrency)
                .returns(Optional.empty(), SubscriptionOptions::retry)
                .returns(Optional.empty(), SubscriptionOptions::attemptTimeout)
                .returns(false, SubscriptionOptions::continuesAfterDeadLetter)
                .returns(Optional.empty(), SubscriptionOptions::processedEvents);
    }

    @Test
    void whatContradictsInlineIsRefusedInEitherOrder() {
        Map.<String, UnaryOperator<SubscriptionOptions>>of(
                        "buffer", options -> options.buffer(unbounded()),
                        "retries", options -> options.retry(RetryPolicy.defaults()),
                        "concurrency", options -> options.concurrency(2),
                        "timeout", options -> options.attemptTimeout(ofSeconds(1)))
                .forEach((name, option) -> {
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> option.apply(named("x").inline()))
                            .withMessageContainingAll("inline", name);
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> option.apply(named("x")).inline())
                            .withMessageContainingAll("inline", name);
                });
    }

    @Test
    void inlineGoesWithNoRetry() {
        assertThat(named("x").inline().retry(RetryPolicy.none()).concurrency(1).isInline())
                .isTrue();
    }

    @Test
    void badValuesAreRefusedByName() {
        Map.<String, Runnable>of(
                        "name", () -> named(" "),
                        "concurrency", () -> named("x").concurrency(0),
                        "attemptTimeout", () -> named("x").attemptTimeout(Duration.ZERO))
                .forEach((name, call) -> assertThatIllegalArgumentException()
                        .isThrownBy(call::run)
                        .withMessageContaining(name));
    }

    @Test
    void aCapacityBelowOneIsRefused() {
        for (IntFunction<BufferPolicy> policy : List.<IntFunction<BufferPolicy>>of(
                BufferPolicy::bounded, BufferPolicy::dropping, BufferPolicy::sliding)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> policy.apply(0))
                    .withMessage("capacity must be at least 1, but is 0");
        }
    }

    @Test
    void aBufferPolicyPrintsAsItIsWritten() {
        assertThat(List.of(bounded(1), dropping(2), sliding(3), unbounded()))
                .hasToString("[bounded(1), dropping(2), sliding(3), unbounded]");
    }
}
