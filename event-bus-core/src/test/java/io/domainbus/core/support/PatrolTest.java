package io.domainbus.core.support;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class PatrolTest {
    @Test
    void aTaskThatRunsOutOfHeapHasItsNextRound() throws Exception {
        CountDownLatch rounds = new CountDownLatch(3);
        Runnable failing = () -> {
            rounds.countDown();
            throw new OutOfMemoryError();
        };
        try (Patrol patrol = new Patrol("test", Duration.ofMillis(1), failing)) {
            patrol.start();

            assertThat(rounds.await(30, SECONDS)).isTrue();
        }
    }
}
