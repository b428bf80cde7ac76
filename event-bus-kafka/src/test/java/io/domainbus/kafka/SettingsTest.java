package io.domainbus.kafka;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.EventBusException;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '=', textBlock = """
            acks=1
            acks=0
            enable.idempotence=false
            retries=0
            max.in.flight.requests.per.connection=6
            transactional.id=mine
            partitioner.class=org.apache.kafka.clients.producer.RoundRobinPartitioner
            partitioner.ignore.keys=true
            key.serializer=x
            value.serializer=x
            key.deserializer=x
            value.deserializer=x
            group.id=other
            enable.auto.commit=true
            auto.offset.reset=latest
            isolation.level=read_uncommitted
            """)
    void aSettingThatWouldBreakAGuaranteeIsRefusedByName(String name, String value) {
        KafkaEvents.Builder builder = KafkaEvents.builder();
        String refusal = "The Kafka setting " + name + "=" + value + " is refused: ";

        assertThatThrownBy(() -> builder.property(name, value)).hasMessageStartingWith(refusal);
        assertThatThrownBy(() -> builder.producerProperty(name, value)).hasMessageStartingWith(refusal);
        assertThatThrownBy(() -> builder.consumerProperty(name, value)).hasMessageStartingWith(refusal);
        assertThatThrownBy(() -> builder.properties(Map.of(name, value))).hasMessageStartingWith(refusal);
    }

    @Test
    void aSettingThatTheClientRejectsIsNamed() {
        try (KafkaEvents kafka = KafkaEvents.builder()
                .bootstrapServers("127.0.0.1:1")
                .topic("events")
                .codec(Step.CODEC)
                .property("compression.type", "rar")
                .build()) {
            assertThatThrownBy(kafka::publisher)
                    .isInstanceOf(EventBusException.class)
                    .hasMessageContaining("compression.type", "topic 'events'");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "..", "todo events", "a\nb", "ü"})
    void aNameThatNoTopicCanHaveIsRefused(String name) {
        assertThatThrownBy(() -> KafkaEvents.builder().topic(name)).hasMessageStartingWith("topic must be");
    }

    @Test
    void theBuilderNamesWhatIsMissingOrOutOfRange() {
        KafkaEvents.Builder builder = KafkaEvents.builder();

        assertThatThrownBy(builder::build).hasMessageContaining("bootstrapServers");
        assertThatThrownBy(builder.bootstrapServers("127.0.0.1:1")::build).hasMessageContaining("topic");
        assertThatThrownBy(builder.topic("events")::build).hasMessageContaining("codec");
        assertThatThrownBy(() -> builder.maxInFlight(0)).hasMessageContaining("maxInFlight");
        assertThatThrownBy(() -> builder.source(URI.create(""))).hasMessageContaining("source");
    }
}
