package io.domainbus.kafka;

import io.domainbus.EventBus;
import io.domainbus.contract.OrderEvent;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.DurableSubscriptionContract;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.OutboxRelay;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** The contract, with a topic between the outbox and the bus. */
@ExtendWith(BrokerTest.SharedBroker.class)
class KafkaSubscriptionsTest extends DurableSubscriptionContract {
    private final String topic = "events-" + UUID.randomUUID();
    private final String group = "service-" + UUID.randomUUID();

    @BeforeEach
    void createTopic() throws Exception {
        BrokerTest.broker.resume();
        BrokerTest.broker.createTopic(topic, 3, Map.of());
    }

    /** The contract closes the bus first when it wants no grace, so the feed can always have a long one. */
    @Override
    protected Link connect(JdbcStores stores, EventBus bus) {
        KafkaEvents kafka = KafkaEvents.builder()
                .bootstrapServers(BrokerTest.broker.servers())
                .topic(topic)
                .codec(JacksonEventCodec.of(OrderEvent.class))
                .handoverGrace(Duration.ofHours(1))
                .consumerProperty("heartbeat.interval.ms", 100)
                .build();
        OutboxRelay relay = stores.outbox().relayTo(kafka.publisher());
        kafka.feed(group, bus);
        return grace -> {
            relay.close();
            kafka.close();
        };
    }
}
