package io.domainbus.kafka;

import static io.domainbus.Health.Problem.Kind.OUT_OF_TOUCH;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.Health;
import io.domainbus.Health.Problem;
import io.domainbus.kafka.Instance.Role;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Database, outbox, Kafka and handlers together, while events keep coming and the parts come and go. */
class SurvivalTest extends ServiceTest {
    @Test
    @Timeout(600)
    void nothingIsLostOrReorderedAndEffectsHappenOnceThroughAJoinALeaveAKillAndABrokerRestart() throws Exception {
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

        broker.stop(); // for 5 s, which outlasts the sessions and the sends
        writeUntil(() -> assertThat(brokerProblems(second))
                .anyMatch(problem ->
                        problem.kind() == OUT_OF_TOUCH && problem.reason().contains(broker.servers())));
        assertThat(stores.outbox().size()).as("events that wait for the broker").isPositive();
        broker.resume();
        writeUntil(() -> assertThat(brokerProblems(second)).isEmpty());

        eventually(() -> assertThat(stores.outbox().size()).isZero());
        int records = records().size();
        eventually(() -> assertThat(committed()).as("of two subscriptions").isEqualTo(2L * records));
        assertSameOrderPerAggregate(steps(journal("effect", "%")), published);
        List<String> deliveries = journal("delivery", "%");
        assertThat(deliveries).as("what the victim handled came again").hasSizeGreaterThan(published.size());
        assertSameOrderPerAggregate(steps(deliveries.stream().distinct().toList()), published);
        assertThat(stores.deadLetters().size()).isZero();
    }

    private static List<Problem> brokerProblems(Instance instance) {
        return instance.bus.health().sources().stream()
                .filter(source -> source.kind() == Health.OfSource.Kind.KAFKA)
                .flatMap(source -> source.problems().stream())
                .toList();
    }

    private Instance start(String name) {
        return closing(new Instance(name, Role.WHOLE, folder, broker.servers(), topic, group));
    }
}
