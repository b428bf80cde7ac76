package io.domainbus.vertx;

import io.domainbus.contract.ThreadContract;

class VertxThreadTest extends ThreadContract {
    VertxThreadTest() {
        super(new VertxFixture());
    }
}
