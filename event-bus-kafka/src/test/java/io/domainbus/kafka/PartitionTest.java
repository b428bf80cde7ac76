package io.domainbus.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays reading, settling, refusing and getting stuck in random order, with room for only a few events. */
class PartitionTest {
    private static final TopicPartition ID = new TopicPartition("events", 0);
    private static final RecordFormat FORMAT = new RecordFormat("events", "/events", Step.CODEC, type -> false);
    private static final int MAX_IN_FLIGHT = 12;
    private static final int MEMORY = 30;
    private static final int LARGEST_POLL = 8;

    private long now;
    private final Backlog backlog = new Backlog(MAX_IN_FLIGHT, () -> now);
    private final Partition partition = new Partition(ID, backlog);
    private final MockConsumer<String, byte[]> consumer = new MockConsumer<>("earliest");
    private final List<Step> log = new ArrayList<>();
    private final List<Parcel> onBus = new ArrayList<>();
    private final List<DomainEvent> settled = new ArrayList<>();
    private long turns;

    PartitionTest() {
        consumer.assign(List.of(ID));
        consumer.seek(ID, 0);
    }

    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyEventSettlesOnceInOrderWithinTheMemoryAndNoneIsCommittedBefore(int seed) throws Exception {
        Random random = new Random(seed);
        IntStream.range(0, 400).forEach(i -> log.add(Step.of("a" + random.nextInt(1 + random.nextInt(8)), i)));

        for (int round = 0; round < 3; round++) {
            Set<String> stuck = new HashSet<>(List.of("a" + random.nextInt(2), "a" + random.nextInt(8)));
            for (int steps = random.nextInt(300); steps > 0; steps--) {
                step(random, stuck);
            }
        }
        for (int steps = 0; partition.settledUpTo() < log.size(); steps++) {
            assertThat(steps).as("steps").isLessThan(20_000);
            step(random, Set.of());
        }

        BrokerTest.assertSameOrderPerAggregate(settled, log);
        assertThat(backlog.stats().pending()).isZero();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aggregatesThatAreStuckForGoodStopNoOther(int seed) throws Exception {
        Random random = new Random(seed);
        IntStream.range(0, 300).forEach(i -> log.add(Step.of("a" + random.nextInt(4), i)));
        Set<String> stuck = Set.of("a0", "a1");
        List<Step> others = log.stream()
                .filter(event -> !stuck.contains(event.aggregateId()))
                .toList();

        for (int steps = 0; settled.size() < others.size(); steps++) {
            assertThat(steps).as("steps").isLessThan(20_000);
            step(random, stuck);
        }

        BrokerTest.assertSameOrderPerAggregate(settled, others);
    }

    @Test
    void aLogThatStartsAgainIsReadAgain() throws Exception {
        Random random = new Random(1);
        List<Step> all = new ArrayList<>();
        for (List<Step> contents : List.of(Step.rounds(2, 1, 10), Step.rounds(2, 11, 13))) {
            log.clear();
            log.addAll(contents);
            all.addAll(contents);
            consumer.seek(ID, 0); // as the consumer does by itself, when its offset is out of range
            do {
                read(LARGEST_POLL);
                step(random, Set.of());
            } while (partition.settledUpTo() != log.size());
        }

        BrokerTest.assertSameOrderPerAggregate(settled, all);
    }

    private void step(Random random, Set<String> stuck) throws InterruptedException {
        now += Duration.ofMillis(random.nextInt(500)).toNanos();
        if (random.nextInt(3) == 0) {
            read(1 + random.nextInt(LARGEST_POLL));
        }
        onBus.addAll(backlog.takeParcels());
        Parcel parcel = onBus.isEmpty() ? null : onBus.get(random.nextInt(onBus.size()));
        if (parcel != null && !stuck.contains(parcel.lane.aggregateId)) {
            onBus.remove(parcel);
            if (random.nextInt(20) == 0) {
                backlog.refused(parcel);
            } else {
                parcel.events.forEach(received -> settled.add(FORMAT.decode(received)));
                backlog.settled(parcel);
            }
        }
        assertThat(onBus.stream().mapToInt(each -> each.events.size()).sum()).isLessThanOrEqualTo(MAX_IN_FLIGHT);
        assertThat(backlog.stats().pending()).isLessThanOrEqualTo(MEMORY + LARGEST_POLL);
        int commit = (int) Math.max(0, partition.settledUpTo());
        assertThat(new HashSet<>(settled).containsAll(log.subList(0, commit)))
                .as("settled before %d", commit)
                .isTrue();
    }

    private void read(int most) {
        if (!partition.steer(consumer, (long) MEMORY * RecordFormat.OVERHEAD_BYTES)) {
            int from = (int) consumer.position(ID);
            IntStream.range(from, Math.min(log.size(), from + most)).forEach(offset -> consumer.addRecord(at(offset)));
            turns = partition.read(consumer.poll(Duration.ZERO), FORMAT, turns);
        }
    }

    private ConsumerRecord<String, byte[]> at(int offset) {
        ProducerRecord<String, byte[]> written = FORMAT.write(log.get(offset));
        ConsumerRecord<String, byte[]> record =
                new ConsumerRecord<>("events", 0, offset, written.key(), written.value());
        written.headers().forEach(record.headers()::add);
        return record;
    }
}
