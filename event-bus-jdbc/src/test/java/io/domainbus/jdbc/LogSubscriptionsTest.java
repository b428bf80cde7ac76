package io.domainbus.jdbc;

import io.domainbus.EventBus;

class LogSubscriptionsTest extends DurableSubscriptionContract {
    @Override
    protected Link connect(JdbcStores stores, EventBus bus) {
        OutboxRelay relay = stores.outbox().relayTo(bus);
        return grace -> Await.done(relay.closeAsync(grace));
    }
}
