package io.domainbus.benchmarks.kafka;

import io.domainbus.EventPublisher;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.kafka.KafkaEvents;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** A lap is one call, which returns when the broker has stored its events. */
final class WriteTrial implements Trial {
    private final Admin admin;
    private final TopicPartition partition;
    private final List<Tick> call;
    private final EventPublisher publisher;
    private final AutoCloseable connection;
    private long written;

    private WriteTrial(String servers, Topic topic, EventPublisher publisher, AutoCloseable connection)
            throws Exception {
        this.publisher = publisher;
        this.connection = connection;
        call = topic.script().ticks();
        partition = new TopicPartition(topic.name(), 0);
        admin = Admin.create(Map.of("bootstrap.servers", servers));
        admin.createTopics(List.of(new NewTopic(topic.name(), 1, (short) 1)))
                .all()
                .get();
    }

    static Trial publisher(String servers, int aggregates) throws Exception {
        Topic topic = newTopic(aggregates);
        KafkaEvents kafka = topic.connect(servers, StoredTick.CODEC);
        return new WriteTrial(servers, topic, kafka.publisher(), kafka);
    }

    static Trial plainProducer(String servers, int aggregates) throws Exception {
        Topic topic = newTopic(aggregates);
        PlainProducer producer = new PlainProducer(servers, topic.name());
        return new WriteTrial(servers, topic, producer, producer);
    }

    @Override
    public long run(int laps) {
        for (int lap = 0; lap < laps; lap++) {
            publisher.publishAll(call);
        }
        long events = (long) laps * call.size();
        written += events;
        return events;
    }

    @Override
    public void verify() throws Exception {
        long stored = admin.listOffsets(Map.of(partition, OffsetSpec.latest()))
                .partitionResult(partition)
                .get()
                .offset();
        if (stored != written) {
            throw new IllegalStateException("The broker has " + stored + " of " + written + " events");
        }
    }

    @Override
    public void close() throws Exception {
        connection.close();
        admin.deleteTopics(List.of(partition.topic())).all().get();
        admin.close();
    }

    private static Topic newTopic(int aggregates) {
        return new Topic("written-" + UUID.randomUUID().toString().substring(0, 8), 1_000, aggregates);
    }
}
