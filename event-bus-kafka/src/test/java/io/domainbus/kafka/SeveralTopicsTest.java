package io.domainbus.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DeadLetter;
import io.domainbus.EventBus;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class SeveralTopicsTest extends BrokerTest {
    private final Queue<Step> handled = new ConcurrentLinkedQueue<>();
    private volatile boolean broken = true;

    @Test
    void instancesThatHaveTheSamePartitionOfTwoTopicsRunAnAggregatesLettersOnceAndInOrder() throws Exception {
        createTopic(1);
        broker.createTopic(topic + "-payments", 1, Map.of());
        EventBus orders = bus(this::handle);
        EventBus payments = bus(this::handle);
        KafkaFeed ordersFeed = feed(orders);
        KafkaFeed paymentsFeed =
                closing(builder().topic(topic + "-payments").build()).feed(group + "-payments", payments);
        List<Step> steps =
                IntStream.range(0, 100).mapToObj(i -> Step.of("order-1", i)).toList();
        append(steps.subList(0, 50));
        eventually(() -> assertThat(orders.deadLetters().size()).isEqualTo(50));
        eventually(() -> assertThat(paymentsFeed.stats().partitions()).containsExactly(0));
        broken = false;

        CompletionStage<Void> first = subscription(payments).redrive("order-1");
        CompletionStage<Void> second = subscription(orders).redrive("order-1");
        append(steps.subList(50, 100));
        first.toCompletableFuture().join();
        second.toCompletableFuture().join();

        eventually(() -> assertThat(ordersFeed.stats().settled()).isEqualTo(100));
        assertThat(handled).containsExactlyElementsOf(steps);
    }

    @Test
    void theLetterOfARecordWithoutAKeyCanStillBeDiscarded() throws Exception {
        createTopic(1);
        EventBus bus = bus(handled::add);
        feed(bus);
        send(List.of(new ProducerRecord<>(topic, new byte[] {1})));
        eventually(() -> assertThat(bus.deadLetters().size()).isOne());
        DeadLetter letter = bus.deadLetters().list("steps", 1).get(0);

        subscription(bus)
                .discard(letter.event().eventId())
                .toCompletableFuture()
                .join();

        assertThat(bus.deadLetters().size()).isZero();
    }

    private void handle(Step step) {
        if (broken) {
            throw new IllegalStateException("not yet");
        }
        handled.add(step);
    }
}
