package io.domainbus.vertx;

import io.domainbus.contract.TimingContract;

class VertxTimingTest extends TimingContract {
    VertxTimingTest() {
        super(new SteppedVertx());
    }
}
