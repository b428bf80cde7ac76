package io.domainbus.testkit;

import io.domainbus.EventBus;
import io.domainbus.contract.BusFixture;
import io.domainbus.contract.BusSettings;
import io.domainbus.contract.EventBusContract;
import io.domainbus.contract.TimingContract;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Nested;

class TestEventBusContractTest extends EventBusContract {
    @Override
    protected BusFixture newFixture() {
        return new Fixture();
    }

    @Nested
    class Timing extends TimingContract {
        Timing() {
            super(newFixture());
        }
    }

    private static final class Fixture implements BusFixture {
        private final List<TestEventBus> buses = new ArrayList<>();

        @Override
        public EventBus create(BusSettings settings) {
            TestEventBus.Builder builder = TestEventBus.builder();
            settings.applyTo(
                    builder::buffer,
                    builder::retry,
                    builder::deadLetters,
                    builder::publishTimeout,
                    builder::propagator,
                    builder::headers,
                    builder::interceptor);
            TestEventBus bus = builder.build();
            buses.add(bus);
            return bus;
        }

        @Override
        public void pass(Duration time) {
            buses.forEach(bus -> bus.advance(time));
        }

        @Override
        public boolean hasThreads() {
            return false;
        }
    }
}
