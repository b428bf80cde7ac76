package io.domainbus.vertx;

import io.domainbus.contract.BusFixture;
import io.domainbus.contract.EventBusContract;
import io.domainbus.contract.ThreadContract;
import io.domainbus.contract.TimingContract;
import io.domainbus.core.RealTime;
import io.domainbus.core.ResourcesContract;
import io.domainbus.core.SteppedTime;
import io.vertx.core.Vertx;
import org.junit.jupiter.api.Nested;

class VertxEventBusTest extends EventBusContract {
    @Override
    protected BusFixture newFixture() {
        return new RealTime(VertxEventBus::builder);
    }

    @Nested
    class Threads extends ThreadContract {
        Threads() {
            super(newFixture());
        }
    }

    @Nested
    class Timing extends TimingContract {
        Timing() {
            super(new SteppedTime(VertxEventBus::builder, Outside.call(() -> new VertxScheduler(Vertx.vertx(), true))));
        }
    }

    @Nested
    class Resources extends ResourcesContract {
        Resources() {
            super(newFixture());
        }
    }
}
