package io.domainbus.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class SoakTest {
    @Test
    void theBusSurvivesAShortRun() throws InterruptedException {
        Findings findings = CommandLine.populateCommand(new Soak(), "--seconds=8", "--seed=1")
                .run();

        assertThat(findings.violations()).isEmpty();
        // How far a run gets depends on the machine; these need only a few thousand events.
        assertThat(List.of(
                        Count.HANDLED_CALMLY,
                        Count.HANDLED_AMID_FAULTS,
                        Count.HANDLED_INLINE,
                        Count.FAILED_ATTEMPTS,
                        Count.FOLLOW_UPS,
                        Count.DEAD_LETTERS,
                        Count.SUBSCRIPTIONS_CLOSED,
                        Count.BUSES_CLOSED_IN_FLIGHT))
                .allSatisfy(count ->
                        assertThat(findings.total(count)).as(count.label()).isPositive());
    }

    @Test
    void exitsWithOneAfterAViolation() {
        assertThat(new CommandLine(new Soak()).execute("--seconds=1", "--seed=1", "--deliveries=" + Long.MAX_VALUE))
                .isEqualTo(1);
    }
}
