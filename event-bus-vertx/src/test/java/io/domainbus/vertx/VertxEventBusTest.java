package io.domainbus.vertx;

import io.domainbus.contract.BusFixture;
import io.domainbus.contract.EventBusContract;

class VertxEventBusTest extends EventBusContract {
    @Override
    protected BusFixture newFixture() {
        return new VertxFixture();
    }
}
