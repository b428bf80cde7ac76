package io.domainbus.jdbc;

import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DeadLetter;
import io.domainbus.LetterFilter;
import io.domainbus.contract.DeadLetterQueueContract;
import io.domainbus.spi.DurableDeadLetterQueue;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JdbcDeadLetterQueueTest extends DeadLetterQueueContract {
    @AutoClose
    TestDatabase database;

    @BeforeEach
    void open(@TempDir Path folder) {
        database = new TestDatabase(folder);
    }

    @Override
    protected DurableDeadLetterQueue newQueue() {
        return database.stores().build().deadLetters();
    }

    @Test
    void makesDueOnlyTheLettersThatAreAskedFor() {
        DurableDeadLetterQueue queue = newQueue();
        queue.add(dead("mail", placed("a", 1)));
        queue.add(parked("mail", placed("b", 1)));
        queue.add(parked("audit", placed("b", 1)));
        assertThat(queue.nextRedrive("mail", "b")).isEmpty();

        queue.askForRedrive("mail", LetterFilter.aggregate("b"));

        assertThat(queue.awaitsRedrive("mail", LetterFilter.ALL)).isTrue();
        assertThat(queue.awaitsRedrive("mail", LetterFilter.aggregate("a"))).isFalse();
        assertThat(queue.awaitsRedrive("audit", LetterFilter.ALL)).isFalse();
        assertThat(queue.nextRedrive("mail", "b")).contains(Instant.EPOCH);
        assertThat(queue.nextRedrive("mail", "a").orElseThrow()).isAfter(Instant.EPOCH);
    }

    @Test
    void anOperatorCannotRemoveALetterThatIsBeingRun() {
        DurableDeadLetterQueue queue = newQueue();
        DeadLetter letter = dead("mail", placed("a", 1));
        queue.add(letter);

        database.execute("UPDATE domainbus_dead_letters SET claimed_by = 'other', claimed_until = " + Long.MAX_VALUE);
        assertThat(queue.removeUnclaimed("mail", letter.event().eventId())).isFalse();

        database.execute("UPDATE domainbus_dead_letters SET claimed_until = 1");
        assertThat(queue.removeUnclaimed("mail", letter.event().eventId())).isTrue();
    }
}
