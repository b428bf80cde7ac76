package io.domainbus.benchmarks.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.domainbus.benchmarks.harness.Script;
import io.domainbus.benchmarks.harness.Tally;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Trial;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeliveryTrialTest {
    private static final Shape SHAPE = Shape.of(() -> Script.uniform(30, 10));
    private static final List<Tick> TICKS = SHAPE.script().ticks();

    @Test
    void aFaithfulContenderPassesRoundAfterRound() throws Exception {
        Trial trial =
                SHAPE.publishers(4).subscribers(3).through(BusPipe::queued).call();

        assertThat(round(trial, 1)).isEqualTo(30);
        assertThat(round(trial, 7)).isEqualTo(210);
        trial.close();
    }

    @Test
    void aContenderThatLosesAnEventFails() {
        assertCaught("Aggregate 4 lost events", Map.of(14, List.of()));
    }

    @Test
    void aContenderThatLosesTheVeryLastEventFails() {
        assertCaught("Aggregate 9 lost events", Map.of(29, List.of()));
    }

    @Test
    void aContenderThatRepeatsAnEventFails() {
        assertCaught("Aggregate 4 got repeated events", Map.of(14, List.of(TICKS.get(14), TICKS.get(14))));
    }

    @Test
    void aContenderThatSwapsTwoEventsOfAnAggregateFails() {
        assertCaught(
                "Aggregate 4 got events out of order", Map.of(4, List.of(TICKS.get(14)), 14, List.of(TICKS.get(4))));
    }

    @Test
    void aRepeatDoesNotMakeUpForALoss() {
        assertCaught("Aggregate 4 got events out of order", Map.of(14, List.of(TICKS.get(4))));
    }

    @Test
    void aContenderThatChangesAnEventFails() {
        Tick tick = TICKS.get(14);
        Tick changed = new Tick(tick.metadata(), tick.aggregate(), tick.position(), tick.previous(), tick.amount() + 1);

        assertCaught("Aggregate 4 has the wrong checksum", Map.of(14, List.of(changed)));
    }

    @Test
    void aRepeatThatComesAfterTheLastRoundFails() throws Exception {
        DeliveryTrial trial = new DeliveryTrial(SHAPE, InlinePipes::direct);
        round(trial, 1);
        trial.pipe().publish(TICKS.get(29));

        assertThatIllegalStateException().isThrownBy(trial::close).withMessage("Aggregate 9 got repeated events");
    }

    /** Runs a contender that delivers other events in place of those at some positions. */
    private static void assertCaught(String message, Map<Integer, List<Tick>> replacements) {
        Pipe.Factory faulty = (shape, handlers) -> tick ->
                replacements.getOrDefault(tick.position(), List.of(tick)).forEach(handlers.get(0));

        assertThatIllegalStateException()
                .isThrownBy(() ->
                        round(new DeliveryTrial(SHAPE, faulty, script -> new Tally(script, Duration.ZERO)), 1))
                .withMessage(message);
    }

    private static long round(Trial trial, int laps) throws Exception {
        trial.prepare(laps);
        long events = trial.run(laps);
        trial.verify();
        return events;
    }
}
