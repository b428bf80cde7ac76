package io.domainbus;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetryPolicyTest {
    private static List<Long> delays(RetryPolicy policy) {
        return IntStream.rangeClosed(1, policy.retries())
                .mapToObj(retry -> policy.delayBefore(retry).toMillis())
                .toList();
    }

    @Test
    void eachPolicyHasItsDelays() {
        assertThat(delays(RetryPolicy.defaults())).containsExactly(100L, 200L, 400L);
        assertThat(delays(RetryPolicy.none())).isEmpty();
        assertThat(delays(RetryPolicy.fixed(ofMillis(7), 2))).containsExactly(7L, 7L);
        assertThat(delays(RetryPolicy.exponential(ofMillis(10), 4).maxDelay(ofMillis(25))))
                .containsExactly(10L, 20L, 25L, 25L);
    }

    @Test
    void delaysStopGrowingAtAnHourOrAtALongerFirstDelay() {
        assertThat(RetryPolicy.defaults().delayBefore(Integer.MAX_VALUE)).isEqualTo(ofHours(1));
        assertThat(RetryPolicy.exponential(ofDays(1), 5).delayBefore(5)).isEqualTo(ofDays(1));
        assertThat(RetryPolicy.fixed(ofSeconds(Long.MAX_VALUE), 1).delayBefore(1))
                .isGreaterThan(ofDays(365));
    }

    @Test
    void jitterSpreadsADelayBothWaysWithinItsFractionAndTheCap() {
        RetryPolicy policy = RetryPolicy.fixed(ofMillis(100), 1_000).jitter(0.5);

        assertThat(delays(policy))
                .allMatch(millis -> millis >= 50 && millis <= 150)
                .anyMatch(millis -> millis < 75)
                .anyMatch(millis -> millis > 125);
        assertThat(delays(policy.maxDelay(ofMillis(110)))).allMatch(millis -> millis <= 110);
    }

    @Test
    void abortConditionsAddUpAndCoverSubtypes() {
        RetryPolicy policy = RetryPolicy.defaults()
                .abortOn(IllegalArgumentException.class, Error.class)
                .abortIf(error -> "final".equals(error.getMessage()));

        assertThat(List.of(new NumberFormatException(), new AssertionError(), new IOException("final")))
                .noneMatch(policy::isRetryable);
        assertThat(policy.isRetryable(new IOException())).isTrue();
        assertThat(RetryPolicy.none().isRetryable(new IOException())).isFalse();
    }

    @Test
    void badValuesAreRefusedByName() {
        Map.<String, Runnable>of(
                        "delay", () -> RetryPolicy.fixed(ofMillis(-1), 1),
                        "first delay", () -> RetryPolicy.exponential(Duration.ZERO, 1),
                        "retries", () -> RetryPolicy.fixed(ofMillis(1), -1),
                        "maxDelay", () -> RetryPolicy.defaults().maxDelay(Duration.ZERO),
                        "jitter", () -> RetryPolicy.defaults().jitter(Double.NaN),
                        "1.5", () -> RetryPolicy.defaults().jitter(1.5))
                .forEach((name, call) -> assertThatIllegalArgumentException()
                        .isThrownBy(call::run)
                        .withMessageContaining(name));
    }
}
