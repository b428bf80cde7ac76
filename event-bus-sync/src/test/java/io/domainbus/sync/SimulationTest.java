package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Ddomainbus.seeds=20} gives a longer run. */
class SimulationTest {
    private static final int SEEDS = Integer.getInteger("domainbus.seeds", 1);

    @ParameterizedTest
    @ValueSource(strings = {"oldToNew", "poll", "live", "newToOld", "bidirectional"})
    void theReplicaAndItsIndexEndRightWhicheverStepTheProcessDiesAt(String strategy) {
        for (int seed = 1; seed <= SEEDS; seed++) {
            int step = 0;
            boolean died = true;
            while (died) {
                Simulation simulation = new Simulation(strategy, seed);
                died = simulation.liveUntil(++step, Simulation.Ending.KILLED);
                simulation.recoverAndVerify();
            }
            assertThat(step).as("steps in an undisturbed run").isGreaterThan(100);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"oldToNew", "poll", "live", "newToOld", "bidirectional"})
    void theyEndRightAfterManyKillsAndClosesInARow(String strategy) {
        for (int seed = 1; seed <= 60 * SEEDS; seed++) {
            Simulation simulation = new Simulation(strategy, seed);
            Random random = new Random(seed);
            for (int life = 0; life < 8; life++) {
                simulation.liveUntil(
                        1 + random.nextInt(60),
                        random.nextBoolean() ? Simulation.Ending.KILLED : Simulation.Ending.CLOSED);
            }
            simulation.recoverAndVerify();
        }
    }
}
