package io.domainbus.jdbc.deadletter;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class RevivalTest {
    @Test
    void aRevivalThatWaitedOutAnOutageDoesNotPutOffTheNextForLong() {
        long beforeTheOutage = System.nanoTime() - Duration.ofSeconds(30).toNanos();

        assertThat(Duration.ofNanos(Revival.restAfter(beforeTheOutage))).isEqualTo(Duration.ofSeconds(10));
    }
}
