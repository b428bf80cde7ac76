package io.domainbus.vertx;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.core.support.RealTimeScheduler;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class RepeatingTest {
    @Test
    void aTaskThatRunsOutOfHeapHasItsNextTurn() throws Exception {
        CountDownLatch turns = new CountDownLatch(3);
        try (RealTimeScheduler scheduler = Outside.call(() -> new VertxScheduler(Vertx.vertx(), true))) {
            scheduler.repeat(Duration.ofMillis(1), () -> {
                turns.countDown();
                throw new OutOfMemoryError();
            });

            assertThat(turns.await(30, SECONDS)).isTrue();
        }
    }
}
