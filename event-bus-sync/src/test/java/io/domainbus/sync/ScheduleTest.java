package io.domainbus.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScheduleTest extends OnVirtualTime {
    @Test
    void theWaitDoublesWhileNothingChangesAndAChangeResetsIt() {
        SyncedCollection<String> todos =
                start(backend.rows(1, 3).polling(Schedule.backingOff(SECOND, Duration.ofSeconds(5))));
        assertThat(waits(todos, 4)).containsExactly(1000L, 2000L, 4000L, 5000L);

        backend.rows(4, 4);

        assertThat(waits(todos, 3)).containsExactly(5000L, 1000L, 2000L);
    }

    @Test
    void anItemWhoseValueStaysTheSameBacksOffToo() {
        SyncedItem<String> item = engine.singleItem("theme", String.class)
                .source(source -> source.poll(() -> "dark", Schedule.backingOff(SECOND, MINUTE)))
                .start();
        run();

        assertThat(waits(item, 3)).containsExactly(1000L, 2000L, 4000L);
    }

    @Test
    void jitterSpreadsTheWaitsBothWays() {
        SyncedCollection<String> todos =
                start(backend.polling(Schedule.every(SECOND).jitter(0.5)));

        assertThat(waits(todos, 100))
                .allMatch(wait -> wait >= 500 && wait <= 1500)
                .anyMatch(wait -> wait < 900)
                .anyMatch(wait -> wait > 1100);
    }

    @Test
    void aScheduleOfTheUsersOwnIsToldHowManyPollsWereQuiet() {
        SyncedCollection<String> todos =
                start(backend.rows(1, 1).polling(Schedule.custom(quiet -> Duration.ofSeconds(1 + 10L * quiet))));

        assertThat(waits(todos, 3)).containsExactly(1000L, 11_000L, 21_000L);
    }

    @Test
    void aScheduleThatGivesNoWaitFailsTheSource() {
        start(backend.polling(Schedule.custom(quiet -> Duration.ZERO)));

        assertFailedWith("schedule's delay");
        assertThat(backend.requests).hasSize(1);
    }

    @Test
    void settingsOutOfRangeAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Schedule.every(SECOND).jitter(1.5));
        assertThatIllegalArgumentException().isThrownBy(() -> Schedule.backingOff(MINUTE, SECOND));
    }

    /** Sits out that many waits, and returns their milliseconds. */
    private List<Long> waits(SyncControl sync, int count) {
        List<Long> waits = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Duration wait = Duration.between(
                    bus.clock().instant(), source(sync, "source").nextAttempt().orElseThrow());
            waits.add(wait.toMillis());
            bus.advance(wait);
        }
        return waits;
    }
}
