package io.domainbus.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.kafka.Instance.Role;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class CrashTest extends ServiceTest {
    /** {@code -Ddomainbus.crashes=100} gives the long run. */
    private static final int CRASHES = Integer.getInteger("domainbus.crashes", 2);

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void throughKillsOfTheOnlyInstanceEachCommittedEventTakesEffectOnceAndInOrder() throws Exception {
        int leftWork = 0;
        // A kill may come too late, and at least one must leave work.
        for (int crash = 1; crash <= CRASHES || leftWork == 0; crash++) {
            String name = "life-" + crash;
            writeRounds(50);
            Process child = spawn(name, Role.SOLE);
            eventually(() -> assertThat(journal("effect", name)).isNotEmpty());
            kill(child);
            leftWork += journal("effect", "%").size() < published.size() ? 1 : 0;
        }

        closing(new Instance("last", Role.SOLE, folder, broker.servers(), topic, group));

        eventually(() -> assertThat(stores.outbox().size()).isZero());
        int records = records().size();
        eventually(() -> assertThat(committed()).as("of two subscriptions").isEqualTo(2L * records));
        assertSameOrderPerAggregate(steps(journal("effect", "%")), published);
        List<String> deliveries = journal("delivery", "%");
        assertSameOrderPerAggregate(steps(deliveries.stream().distinct().toList()), published);
        assertThat(stores.deadLetters().size()).isZero();
    }
}
