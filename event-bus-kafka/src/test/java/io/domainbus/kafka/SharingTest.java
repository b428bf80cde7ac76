package io.domainbus.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.kafka.Instance.Role;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SharingTest extends ServiceTest {
    private KafkaPublisher publisher;

    /** Straight to the topic, which so holds each event once. */
    @Override
    void write(List<Step> events) {
        publisher.publishAll(events);
    }

    @Test
    @Timeout(600)
    void threeProcessesShareOneSubscriptionThroughKillsAndRebalancesWithNothingLostOrReordered() throws Exception {
        publisher = kafka().publisher();
        Process first = spawn("reader-1", Role.READER);
        Process second = spawn("reader-2", Role.READER);
        Process third = spawn("reader-3", Role.READER);
        awaitWorkOf("reader-1", "reader-2", "reader-3");

        killWhileBusy(first, "reader-1");
        spawn("reader-4", Role.READER);
        awaitWorkOf("reader-4");

        writeRounds(20);
        second.getOutputStream().close();
        killWhileBusy(third, "reader-3"); // in the rebalance that the second one's leaving begins
        assertThat(second.waitFor()).isZero();
        writeRounds(1);

        eventually(() -> assertThat(committed()).isEqualTo(published.size()));
        List<String> deliveries = journal("delivery", "%");
        assertSameOrderPerAggregate(steps(deliveries.stream().distinct().toList()), published);
        Map<String, Long> last = new HashMap<>();
        for (Step step : steps(deliveries)) {
            assertThat(step.aggregateVersion())
                    .as("a repeat goes on from where it starts, in " + step.aggregateId())
                    .isLessThanOrEqualTo(last.getOrDefault(step.aggregateId(), 0L) + 1);
            last.put(step.aggregateId(), step.aggregateVersion());
        }
        assertThat(last.values())
                .containsOnly(published.get(published.size() - 1).aggregateVersion());
        assertThat(stores.deadLetters().size()).isZero();
    }

    private void awaitWorkOf(String... names) {
        for (String name : names) {
            writeUntil(() -> assertThat(journal("delivery", name)).isNotEmpty());
        }
    }

    private void killWhileBusy(Process victim, String name) throws Exception {
        int before = journal("delivery", name).size();
        writeRounds(10);
        writeUntil(() -> assertThat(journal("delivery", name)).hasSizeGreaterThan(before));
        kill(victim);
    }
}
