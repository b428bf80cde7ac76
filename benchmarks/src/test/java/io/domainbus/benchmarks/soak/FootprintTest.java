package io.domainbus.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.benchmarks.soak.Footprint.Sample;
import io.domainbus.vertx.VertxEventBus;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FootprintTest {
    private static final long MB = 1 << 20;

    @Test
    void findsAHeapOrAThreadCountThatKeepsRising() {
        assertThat(growthOf(i -> new Sample(i * MB, 50))).isPresent();
        assertThat(growthOf(i -> new Sample(MB, 50 + 2L * i))).isPresent();
    }

    @Test
    void allowsForWarmUpAndBursts() {
        assertThat(growthOf(i -> new Sample(MB * 10 * Math.min(i, 10), 50))).isEmpty();
        assertThat(growthOf(i -> new Sample(MB * i * (i % 2), 50 + i % 2 * 100L)))
                .isEmpty();
    }

    @Test
    void aSampleSeesWhatIsHeld() {
        long before = Sample.take().heap();
        byte[] held = new byte[64 << 20];

        assertThat(Sample.take().heap() - before).isGreaterThan(32 * MB);
        assertThat(held).hasSize(64 << 20);
    }

    @Test
    void findsTheThreadsOfABusThatIsStillOpen() {
        Footprint footprint = new Footprint();
        try (EventBus bus = VertxEventBus.create()) {
            bus.subscribeAll(event -> {});
            assertThat(footprint.threadLeft()).isPresent();
        }
    }

    private static Optional<String> growthOf(IntFunction<Sample> samples) {
        Footprint footprint = new Footprint();
        IntStream.range(0, 40).mapToObj(samples).forEach(footprint::add);
        return footprint.growth();
    }
}
