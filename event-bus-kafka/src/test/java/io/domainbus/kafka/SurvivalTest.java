package io.domainbus.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.kafka.Instance.Role;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Database, outbox, Kafka and handlers together, while events keep coming and the parts come and go. */
class SurvivalTest extends ServiceTest {
    @Test
    @Timeout(600)
    void nothingIsLostOrReorderedAndEffectsHappenOnceThroughAJoinALeaveAKillAndABrokerRestart() throws Exception {
        Queue<String> log = feedLog();

        Instance first = start("first");
        writeUntil(() -> assertThat(journal("effect", "first")).isNotEmpty());

        Instance second = start("second");
        writeUntil(() -> assertThat(journal("effect", "second")).isNotEmpty());

        Process victim = spawn("victim", Role.HANGING);
        writeUntil(() -> assertThat(journal("effect", "victim")).isNotEmpty());
        writeUntil(() -> assertThat(journal("delivery", "victim")).isNotEmpty());
        kill(victim);

        first.close();
        writeUntil(() -> assertThat(second.feed.stats().partitions()).hasSize(6));

        broker.stop();
        writeUntil(() -> assertThat(log)
                .anyMatch(line -> line.contains("no answer from a broker") && line.contains(broker.servers())));
        assertThat(stores.outbox().size()).as("events that wait for the broker").isPositive();
        broker.resume();
        writeUntil(() -> assertThat(log).anyMatch(line -> line.contains("heard from a broker again")));

        eventually(() -> assertThat(stores.outbox().size()).isZero());
        int records = records().size();
        eventually(() -> assertThat(committed()).as("of two subscriptions").isEqualTo(2L * records));
        assertSameOrderPerAggregate(steps(journal("effect", "%")), published);
        List<String> deliveries = journal("delivery", "%");
        assertThat(deliveries).as("what the victim handled came again").hasSizeGreaterThan(published.size());
        assertSameOrderPerAggregate(steps(deliveries.stream().distinct().toList()), published);
        assertThat(stores.deadLetters().size()).isZero();
    }

    private Instance start(String name) {
        return closing(new Instance(name, Role.WHOLE, folder, broker.servers(), topic, group));
    }
}
