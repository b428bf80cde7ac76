package io.domainbus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TurnTest {
    private final Turn turn = new Turn(Duration.ZERO);

    @Test
    void aThreadThatTheOwnerWaitsForFailsAndNamesTheOwner() {
        turn.take();

        assertThatThrownBy(CompletableFuture.runAsync(turn::take)::join)
                .hasMessageContainingAll(
                        "a handler must not wait", Thread.currentThread().getName());
    }

    @Test
    void anInterruptedThreadGetsAFreeTurnAndStaysInterrupted() {
        Thread.currentThread().interrupt();

        turn.take();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(turn.isMine()).isTrue();
    }
}
