package io.domainbus.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.BusClosedException;
import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventBusException;
import io.domainbus.EventMetadata;
import io.domainbus.UndecodableEvent;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.junit.jupiter.api.Test;

class KafkaPublisherTest extends BrokerTest {
    @Test
    void anAggregatesEventsAreStoredInOnePartitionInTheOrderOfTheCalls() throws Exception {
        createTopic(4);
        KafkaPublisher publisher = kafka().publisher();
        List<Step> events = Step.rounds(50, 1, 20);

        events.stream().map(event -> settle(publisher, event)).toList().forEach(CompletableFuture::join);

        assertSameOrderPerAggregate(stored(), events);
        assertThat(records())
                .allSatisfy(record ->
                        assertThat(record.partition()).isEqualTo(partitionOf(new String(record.key(), UTF_8), 4)));
    }

    @Test
    void aRecordThatTheBrokerRejectsIsNotOvertakenAndHoldsBackNoOtherAggregate() throws Exception {
        broker.createTopic(topic, 1, Map.of("max.message.bytes", "20000"));
        KafkaPublisher publisher = kafka().publisher();
        Step tooLarge = Step.of("a", 2, 50_000);

        var first = settle(publisher, Step.of("a", 1), tooLarge, Step.of("a", 3));
        var behind = settle(publisher, Step.of("a", 4));
        var other = settle(publisher, Step.of("b", 1));

        assertThatThrownBy(first::join)
                .hasRootCauseInstanceOf(RecordTooLargeException.class)
                .hasMessageContaining(tooLarge.eventId().toString(), topic);
        assertThatThrownBy(behind::join).hasCauseInstanceOf(EventBusException.class);
        assertThatThrownBy(settle(publisher, Step.of("a", 5))::join)
                .hasMessageContaining("would overtake event " + tooLarge.eventId());
        other.join();
        assertThat(stored()).map(Step::label).containsExactlyInAnyOrder("a:1", "b:1");
    }

    @Test
    void aRecordThatTheClientRejectsFailsItsCallAloneAndTheCallerMayGoOn() throws Exception {
        createTopic(1);
        KafkaPublisher publisher = closing(
                        builder().producerProperty("max.request.size", 20_000).build())
                .publisher();

        assertThatThrownBy(
                        () -> publisher.publishAll(List.of(Step.of("a", 1, 50_000), Step.of("a", 2), Step.of("b", 1))))
                .isInstanceOf(EventBusException.class)
                .hasMessageContaining("max.request.size");
        publisher.publish(Step.of("a", 1));

        assertThat(stored()).map(Step::label).containsExactly("b:1", "a:1");
    }

    @Test
    void aCallWithABadEventSendsNothing() throws Exception {
        record Unregistered(EventMetadata metadata) implements DomainEvent {}
        createTopic(1);
        KafkaPublisher publisher = kafka().publisher();
        Step good = Step.of("a", 1);

        assertThatThrownBy(() -> publisher.publishAll(List.of(good, new Unregistered(EventMetadata.of("b", 1)))))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("Unregistered");
        assertThatThrownBy(() -> publisher.publishAll(List.of(good, Step.of("b", 1, 1_000_001))))
                .hasMessageContaining("1 MB");
        assertThatThrownBy(() -> publisher.publishAndSettle(Arrays.asList(good, null)))
                .hasMessage("event must not be null");
        publisher.publishAll(List.of());
        publisher.publish(Step.of("a", 2, 999_900));

        assertThat(stored()).map(Step::label).containsExactly("a:2");
    }

    @Test
    void anEventThatTheRelayCouldNotDecodeTravelsWithItsBytes() throws Exception {
        createTopic(1);
        EncodedEvent unknown = new EncodedEvent(EventMetadata.of("a", 1), "test.newer", new byte[] {0, 1, 2});

        settle(kafka().publisher(), new UndecodableEvent(unknown, "unknown")).join();

        assertThat(((UndecodableEvent) stored().get(0)).encoded()).isEqualTo(unknown);
    }

    @Test
    void withoutABrokerEveryCallFailsAndNamesTheServers() throws Exception {
        Socket deaf = closing(new Socket());
        deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        String nobody = "127.0.0.1:" + deaf.getLocalPort();
        KafkaPublisher publisher = closing(builder()
                        .bootstrapServers(nobody)
                        .property("max.block.ms", 300)
                        .build())
                .publisher();

        // If each waited for the broker in its turn, these would outlast the test's time limit.
        var calls = Step.rounds(2000, 1, 1).stream()
                .map(event -> settle(publisher, event))
                .toList();

        assertThatThrownBy(() -> publisher.publish(Step.of("b", 1)))
                .isInstanceOf(EventBusException.class)
                .hasMessageContaining(nobody, topic, "TimeoutException");
        assertThat(calls).allSatisfy(call -> assertThatThrownBy(call::join).hasMessageContaining(nobody));
    }

    @Test
    void aFailedEventCanBeRepeatedOnceItsTopicExists() throws Exception {
        KafkaPublisher publisher =
                closing(builder().property("max.block.ms", 300).build()).publisher();
        Step event = Step.of("a", 1);
        assertThatThrownBy(settle(publisher, event)::join).hasMessageContaining(topic);

        createTopic(1);
        eventually(() -> assertThat(settle(publisher, event)).succeedsWithin(PATIENCE));
        publisher.publish(Step.of("a", 2));

        assertThat(stored()).map(Step::label).containsExactly("a:1", "a:2");
    }

    /** Fails the first send with an error, on the publisher's thread. */
    public static final class FailsOnce implements ProducerInterceptor<String, byte[]> {
        private static final AtomicBoolean failed = new AtomicBoolean();

        @Override
        public ProducerRecord<String, byte[]> onSend(ProducerRecord<String, byte[]> record) {
            if (!failed.getAndSet(true)) {
                throw new AssertionError("bad luck");
            }
            return record;
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    @Test
    void anErrorOnThePublishersThreadFailsOnlyItsCall() throws Exception {
        createTopic(1);
        KafkaPublisher publisher = closing(builder()
                        .producerProperty("interceptor.classes", FailsOnce.class.getName())
                        .build())
                .publisher();

        assertThatThrownBy(() -> publisher.publish(Step.of("a", 1))).hasMessageContaining("bad luck");
        publisher.publish(Step.of("a", 2));

        assertThat(stored()).map(Step::label).containsExactly("a:2");
    }

    @Test
    void closingFinishesWhatWasTakenAndRefusesTheRest() throws Exception {
        createTopic(1);
        KafkaEvents kafka = kafka();
        KafkaPublisher publisher = kafka.publisher();
        var taken = publisher.publishAndSettle(Step.rounds(2, 1, 100));

        kafka.close();

        assertThat(taken).isCompleted();
        assertThat(stored()).hasSize(200);
        assertThatThrownBy(() -> publisher.publish(Step.of("b", 1))).isInstanceOf(BusClosedException.class);
        assertThatThrownBy(kafka::publisher).isInstanceOf(BusClosedException.class);
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().contains(topic));
    }

    @Test
    void aContinuationCannotWaitForItsOwnThread() throws Exception {
        KafkaPublisher publisher = kafka().publisher();
        var nested = settle(publisher, Step.of("a", 1)).thenRun(() -> publisher.publish(Step.of("a", 2)));

        createTopic(1);

        assertThatThrownBy(nested::join).hasCauseInstanceOf(IllegalStateException.class);
    }

    @Test
    void anInterruptedCallerIsToldAndStaysInterrupted() throws Exception {
        KafkaPublisher publisher = kafka().publisher();

        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> publisher.publish(Step.of("a", 1))).hasMessageContaining("may still be stored");

        assertThat(Thread.interrupted()).isTrue();
        createTopic(1);
    }

    private static CompletableFuture<Void> settle(KafkaPublisher publisher, DomainEvent... events) {
        return publisher.publishAndSettle(List.of(events)).toCompletableFuture();
    }
}
