package io.domainbus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SyncCrashTest extends DatabaseTest {
    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void throughKillsEachReplicaEndsEqualToItsBackendAndNoEventIsLost() throws Exception {
        SyncMirror.createTables(database);
        Random random = new Random(Long.getLong("domainbus.seed", 1));
        int life = 0;
        int leftEvents = 0;

        while (ChildJvm.needsAnotherCrash(life, leftEvents)) {
            life++;
            try (ChildJvm child = new ChildJvm(folder, SyncMirror.class, database.handOver(), Integer.toString(life))) {
                child.await("busy");
                child.killAfter(Duration.ofMillis(random.nextInt(600)));
            }
            leftEvents += unhandledEvents() > 0 ? 1 : 0;
        }

        assertThat(leftEvents).as("kills between a commit and its handler").isPositive();
        closeLater(new SyncMirror(database.pool, life + 1)).catchUpAndVerify(database);
        System.out.printf(
                "%d kills, %d between a commit and its handler; %d events%n",
                life, leftEvents, database.count("handled"));
    }

    private long unhandledEvents() {
        return Long.parseLong(database.column("SELECT sum(event_version) FROM domainbus_sync_partitions")
                        .get(0))
                - database.count("handled");
    }
}
