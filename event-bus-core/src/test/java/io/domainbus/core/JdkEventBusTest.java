package io.domainbus.core;

import io.domainbus.contract.BusFixture;
import io.domainbus.contract.EventBusContract;
import io.domainbus.contract.ThreadContract;
import io.domainbus.contract.TimingContract;
import org.junit.jupiter.api.Nested;

class JdkEventBusTest extends EventBusContract {
    @Override
    protected BusFixture newFixture() {
        return new RealTime();
    }

    @Nested
    class Threads extends ThreadContract {
        Threads() {
            super(new RealTime());
        }
    }

    @Nested
    class Timing extends TimingContract {
        Timing() {
            super(new SteppedTime());
        }
    }

    @Nested
    class Resources extends ResourcesContract {
        Resources() {
            super(new RealTime());
        }
    }
}
