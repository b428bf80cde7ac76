package io.domainbus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class CrashTest extends DatabaseTest {
    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void throughKillsEachCommittedEventTakesEffectOnceInOrderAndNoOtherDoes() throws Exception {
        Shop.createTables(database);
        Random random = new Random(Long.getLong("domainbus.seed", 1));
        int crash = 0;
        int leftWork = 0;

        while (ChildJvm.needsAnotherCrash(crash, leftWork)) {
            crash++;
            try (ChildJvm child =
                    new ChildJvm(folder, Shop.class, database.handOver(), Long.toString(random.nextLong()))) {
                child.await(crash % 4 == 3 ? "started" : "busy");
                child.killAfter(Duration.ofMillis(random.nextInt(400)));
            }
            leftWork += stores().outbox().size() > 0 ? 1 : 0;
        }

        assertThat(leftWork).as("kills that left events in the outbox").isPositive();
        closeLater(new Shop(database.pool)).drainAndVerify(database);
        System.out.printf(
                "%d kills, %d with events in the outbox; %d payments%n", crash, leftWork, database.count("paid"));
    }
}
