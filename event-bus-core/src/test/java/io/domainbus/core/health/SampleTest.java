package io.domainbus.core.health;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.Health;
import io.domainbus.Health.Lag;
import io.domainbus.Health.OfSource;
import io.domainbus.Health.Problem;
import io.domainbus.core.JdkEventBus;
import io.domainbus.core.support.JdkScheduler;
import io.domainbus.spi.Probe;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SampleTest {
    private static final Health WELL = new Health(
            List.of(), List.of(new OfSource(OfSource.Kind.LETTERS, "source", List.of(), Lag.NONE, Optional.empty())));

    private final JdkScheduler scheduler = new JdkScheduler(true);
    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private final CompletableFuture<Thread> looking = new CompletableFuture<>();
    private final AtomicBoolean interrupted = new AtomicBoolean();

    private final Probe hanging = () -> {
        looking.complete(Thread.currentThread());
        gate.join();
        interrupted.set(Thread.currentThread().isInterrupted());
        return WELL;
    };

    @AfterEach
    void close() {
        gate.complete(null);
        scheduler.close();
    }

    @Test
    void everyProbeIsAskedHoweverManyHang() throws Exception {
        CountDownLatch asked = new CountDownLatch(10);
        try (JdkEventBus bus = JdkEventBus.create()) {
            for (int i = 0; i < 10; i++) {
                bus.watch(() -> {
                    asked.countDown();
                    return hanging.look();
                });
            }

            scheduler.loop().execute(bus::health);

            assertThat(asked.await(30, SECONDS)).isTrue();
        }
    }

    @Test
    void aProbeThatThrowsAnErrorIsOutOfTouch() throws Exception {
        AtomicBoolean broken = new AtomicBoolean();
        Sample sample = new Sample(
                () -> {
                    if (broken.get()) {
                        throw new NoClassDefFoundError("org/example/Driver");
                    }
                    return WELL;
                },
                scheduler);
        sample.refresh().get();

        broken.set(true);
        sample.refresh().get();

        assertThat(sample.sources().get(0).problems()).singleElement().satisfies(problem -> {
            assertThat(problem.kind()).isEqualTo(Problem.Kind.OUT_OF_TOUCH);
            assertThat(problem.reason()).contains("org/example/Driver");
        });
    }

    @Test
    void nobodyWaitsForALookAfterTheClose() throws Exception {
        Sample sample = new Sample(hanging, scheduler);
        CompletableFuture<Void> first = sample.refresh();
        looking.get();
        CompletableFuture<Void> second = sample.refresh();

        sample.close();

        assertThat(first).isNotDone();
        assertThat(second).isDone();
        assertThat(sample.refresh()).isDone();
    }

    @Test
    void aRetiredProbeEndsItsLookInPeaceAndThenItsThread() throws Exception {
        Sample sample = new Sample(hanging, scheduler);
        CompletableFuture<Void> done = sample.refresh();
        Thread thread = looking.get();

        sample.retire();
        gate.complete(null);
        thread.join();

        assertThat(done).isDone();
        assertThat(interrupted).isFalse();
    }
}
