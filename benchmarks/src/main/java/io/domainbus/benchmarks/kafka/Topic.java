package io.domainbus.benchmarks.kafka;

import io.domainbus.EventCodec;
import io.domainbus.benchmarks.harness.Script;
import io.domainbus.kafka.KafkaEvents;
import io.domainbus.localkafka.LocalKafka;
import java.util.Map;

/** A topic of one partition, whose events go round the aggregates. */
record Topic(String name, int events, int aggregates) {
    /** For both readers. It bears only on how long closing takes, once the topic has been read. */
    static final int FETCH_WAIT_MILLIS = 20;

    Script script() {
        return Script.uniform(events, aggregates).map(StoredTick::of);
    }

    KafkaEvents connect(String servers, EventCodec codec) {
        return KafkaEvents.builder()
                .bootstrapServers(servers)
                .topic(name)
                .codec(codec)
                .consumerProperty("fetch.max.wait.ms", FETCH_WAIT_MILLIS)
                .build();
    }

    /** Writes the script in full batches, as a backlog that built up under load would be. */
    void fill(LocalKafka broker) throws Exception {
        broker.createTopic(name, 1, Map.of());
        try (PlainProducer producer = new PlainProducer(broker.servers(), name)) {
            script().batches(10_000).forEach(producer::publishAll);
        }
    }
}
