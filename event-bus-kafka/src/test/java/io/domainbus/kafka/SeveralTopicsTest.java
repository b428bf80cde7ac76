package io.domainbus.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DeadLetter;
import io.domainbus.EventBus;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class SeveralTopicsTest extends BrokerTest {
    private final Queue<Step> first = new ConcurrentLinkedQueue<>();
    private final Queue<Step> second = new ConcurrentLinkedQueue<>();

    @Test
    void anInstanceThatHasTheSamePartitionOfAnotherTopicLeavesTheRedriveToTheOwner() throws Exception {
        createTopic(1);
        broker.createTopic(topic + "-payments", 1, Map.of());
        AtomicBoolean broken = new AtomicBoolean(true);
        feed(orders(), bus(event -> {
            if (broken.get()) {
                throw new IllegalStateException("not yet");
            }
            first.add(event);
        }));
        EventBus other = bus(second::add);
        KafkaEvents payments = closing(builder()
                .topic(topic + "-payments")
                .aggregates(id -> id.startsWith("payment-"))
                .build());
        payments.feed(group + "-payments", other);
        Step payment = Step.of("payment-1", 1);
        Step order = Step.of("order-1", 1);
        payments.publisher().publish(payment);
        publish(List.of(order));
        eventually(() -> assertThat(second).containsExactly(payment));
        eventually(() -> assertThat(other.deadLetters().size()).isOne());

        broken.set(false);
        subscription(other).redrive("order-1").toCompletableFuture().join();

        assertThat(first).containsExactly(order);
        assertThat(second).containsExactly(payment);
    }

    @Test
    void anAggregateThatIsLeftOutIsDeliveredWithOneWarning() throws Exception {
        createTopic(1);
        Queue<String> log = feedLog();
        feed(orders(), bus(first::add));

        publish(List.of(Step.of("order-1", 1), Step.of("cart-1", 1), Step.of("cart-1", 2)));

        eventually(() -> assertThat(first).hasSize(3));
        assertThat(log)
                .filteredOn(line -> line.contains("leaves out"))
                .singleElement()
                .asString()
                .contains("cart-1");
    }

    @Test
    void theLetterOfARecordWithoutAKeyCanStillBeDiscarded() throws Exception {
        createTopic(1);
        EventBus bus = bus(first::add);
        feed(orders(), bus);
        send(List.of(new ProducerRecord<>(topic, new byte[] {1})));
        eventually(() -> assertThat(bus.deadLetters().size()).isOne());
        DeadLetter letter = bus.deadLetters().list("steps", 1).get(0);

        subscription(bus)
                .discard(letter.event().eventId())
                .toCompletableFuture()
                .join();

        assertThat(bus.deadLetters().size()).isZero();
    }

    private KafkaEvents.Builder orders() {
        KafkaEvents.Builder orders = builder();
        orders.aggregates(id -> id.startsWith("order-"));
        return orders;
    }
}
