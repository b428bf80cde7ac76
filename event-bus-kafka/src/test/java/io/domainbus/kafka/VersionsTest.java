package io.domainbus.kafka;

import static io.domainbus.Health.Problem.Kind.MISSED_EVENTS;
import static io.domainbus.SubscriptionOptions.named;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.kafka.format.RecordFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two versions of one subscription in its group. The old one takes only steps. */
class VersionsTest extends BrokerTest {
    private static final EventCodec BOTH = JacksonEventCodec.of(Step.class, Extra.class);

    private final Queue<Step> byOld = new ConcurrentLinkedQueue<>();
    private final Queue<DomainEvent> byNew = new ConcurrentLinkedQueue<>();

    @EventName("test.extra")
    record Extra(EventMetadata metadata) implements DomainEvent {
        static Extra of(String aggregateId, long version) {
            return new Extra(EventMetadata.of(aggregateId, version));
        }
    }

    @Test
    void aVersionThatSkipsWhatAnotherTakesGivesItAllPartitionsForAsLongAsThatIsThere() throws Exception {
        createTopic(2);
        KafkaFeed old = feed(settings(), bus(byOld::add));
        eventually(() -> assertThat(old.stats().partitions()).hasSize(2));

        KafkaFeed young = feed(settings(), takingAll());

        eventually(() -> assertThat(young.stats().partitions()).hasSize(2));
        closing(settings().build()).publisher().publishAll(extras(20));
        eventually(() -> assertThat(byNew).hasSize(20));
        young.close();
        eventually(() -> assertThat(old.stats().partitions()).hasSize(2));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theNewVersionGoesBackForWhatWasSkippedSinceItWasDeployed(boolean oldCodecKnowsIt) throws Exception {
        createTopic(1);
        KafkaEvents.Builder oldSettings =
                oldCodecKnowsIt ? settings() : settings().codec(Step.CODEC).skipUnknownTypes(type -> true);
        KafkaFeed old = feed(oldSettings, bus(byOld::add));
        var early = new RecordFormat(topic, "/test", BOTH, type -> false).write(Extra.of("long ago", 1), Map.of());
        send(List.of(new ProducerRecord<>(
                topic, 0, System.currentTimeMillis() - 600_000, early.key(), early.value(), early.headers())));
        KafkaEvents sibling = closing(settings().build());
        sibling.publisher().publishAll(List.of(Step.of("a", 1), Extra.of("a", 2), Step.of("a", 3)));
        KafkaEvents process = closing(settings().build());
        process.publisher().publish(Step.of("untouched", 1));
        eventually(() -> assertThat(committed()).isEqualTo(5));
        old.close();

        KafkaFeed young = process.feed(group, takingAll());
        process.publisher().publish(Step.of("a", 4));

        eventually(() -> assertThat(committed()).isEqualTo(6));
        assertThat(byNew).map(Step::label).containsExactly("a:2", "a:3", "a:4");

        young.close();
        KafkaFeed rolledBack = feed(oldSettings, bus(byOld::add));
        process.publisher().publish(Extra.of("a", 5));
        eventually(() -> assertThat(committed()).isEqualTo(7));
        rolledBack.close();
        process.feed(group, takingAll());

        eventually(() -> assertThat(byNew).map(Step::label).containsExactly("a:2", "a:3", "a:4", "a:5"));
    }

    @Test
    void itGoesBackForMoreAggregatesThanACommitCanMark() throws Exception {
        createTopic(1);
        KafkaFeed old = feed(settings(), bus(byOld::add));
        KafkaEvents process = closing(settings().build());
        List<Extra> extras = extras(3000);
        process.publisher().publishAll(extras);
        eventually(() -> assertThat(committed()).isEqualTo(3000));
        old.close();

        process.feed(group, takingAll());

        eventually(() -> assertSameOrderPerAggregate(byNew, extras));
    }

    @Test
    void ifEachSkipsWhatTheOtherTakesTheNewerGetsAllPartitionsAndSaysWhatItPassesOver() throws Exception {
        createTopic(2);
        KafkaFeed old = feed(settings(), bus(byOld::add));
        eventually(() -> assertThat(old.stats().partitions()).hasSize(2));
        EventBus other = bus();
        other.subscribe(Extra.class, named("steps"), byNew::add);
        KafkaEvents process = closing(settings().build());
        Queue<String> log = feedLog();

        KafkaFeed young = process.feed(group, other);
        process.publisher().publishAll(extras(20));

        eventually(() -> assertThat(byNew).hasSize(20));
        eventually(() -> assertThat(young.stats().partitions()).hasSize(2));
        assertThat(problems(other)).doesNotContain(MISSED_EVENTS);

        process.publisher().publish(Step.of("b", 1));

        eventually(() -> assertThat(problems(other)).contains(MISSED_EVENTS));
        eventually(() -> assertThat(log).anyMatch(line -> line.contains("passes over the events 'test.step'")));
        young.close();
        eventually(() -> assertThat(byOld).map(Step::label).containsExactly("b:1"));
    }

    private KafkaEvents.Builder settings() {
        return builder().codec(BOTH).consumerProperty("heartbeat.interval.ms", 100);
    }

    private EventBus takingAll() {
        EventBus bus = bus();
        bus.subscribeAll(named("steps"), byNew::add);
        return bus;
    }

    private static List<Extra> extras(int aggregates) {
        return IntStream.range(0, aggregates)
                .mapToObj(i -> Extra.of("a" + i, 1))
                .toList();
    }
}
