package io.domainbus.benchmarks.durablesoak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import picocli.CommandLine;

class DurableSoakTest {
    /** Freezes and silence are left to longer runs, since each has to outlast a timeout. */
    @Test
    @EnabledIfEnvironmentVariable(named = "DOMAINBUS_POSTGRES_BIN", matches = ".+")
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void theServiceSurvivesAShortRunOnPostgres() throws Exception {
        DurableSoak soak = soak("--seconds=10", "--seed=1", "--faults=KILL=1,DEPLOY=1,RESTART=1,FAIL_OVER=1");

        assertThat(soak.call()).as("the exit code; the test's output says why").isZero();
    }

    @Test
    void refusesAFaultThatTheStoreDoesNotAllow() {
        assertThatIllegalArgumentException()
                .isThrownBy(soak("--store=SQLITE", "--faults=FAIL_OVER=1")::call)
                .withMessageContaining("FAIL_OVER");
    }

    @Test
    void refusesAFolderWithoutPostgres() {
        assertThatIllegalArgumentException()
                .isThrownBy(soak("--postgres=target")::call)
                .withMessageContaining("initdb");
    }

    private static DurableSoak soak(String... arguments) {
        return CommandLine.populateCommand(new DurableSoak(), arguments);
    }
}
