package io.domainbus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.domainbus.spi.DurableDeadLetterQueue.Locks;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class LetterLocksTest extends DatabaseTest {
    private static final Duration SHORT = Duration.ofMillis(600);

    @Test
    void aLockCoversOneAggregateOfOneSubscriptionUntilItIsGivenBack() {
        Locks first = locks("mail");
        Locks second = locks("mail");
        for (String id : StoredTextTest.AWKWARD) {
            assertThat(first.tryLock(id)).isTrue();
            assertThat(second.tryLock(id)).isFalse();
            second.unlock(id);
            assertThat(second.tryLock(id)).isFalse();
            assertThat(List.of(first.holds(id), second.holds(id))).containsExactly(true, false);
            assertThat(locks("stats").tryLock(id)).isTrue();

            first.unlock(id);

            assertThat(second.tryLock(id)).isTrue();
            assertThat(List.of(first.holds(id), second.holds(id))).containsExactly(false, true);
        }
    }

    @Test
    void oneOfThoseWhoRaceGetsIt() {
        List<Locks> holders = IntStream.range(0, 4).mapToObj(i -> locks("mail")).toList();
        AtomicInteger taken = new AtomicInteger();

        Race.run(
                holders.size(),
                holder -> taken.addAndGet((int) IntStream.range(0, 25)
                        .filter(id -> holders.get(holder).tryLock("order-" + id))
                        .count()));

        assertThat(taken).hasValue(25);
    }

    @Test
    void allLocksAreRenewed() {
        Locks locks = locks(database.pool, "mail", Duration.ofSeconds(12));
        IntStream.range(0, 260)
                .forEach(id -> assertThat(locks.tryLock("order-" + id)).isTrue());
        String latest = database.column("SELECT max(expires_at) FROM domainbus_letter_locks")
                .get(0);

        Await.until(
                "all last longer", () -> database.count("domainbus_letter_locks WHERE expires_at > " + latest) == 260);

        assertThat(locks.holds("order-0")).isTrue();
    }

    @Test
    void aHolderThatFreezesKnowsThatItHasLostTheLockBeforeAnotherGetsIt() {
        FaultyDataSource source = closeLater(new FaultyDataSource(database.pool));
        Locks frozen = locks(source, "mail", SHORT);
        Locks next = locks("mail");
        assertThat(frozen.tryLock("a")).isTrue();
        source.freeze();

        Await.until("the lock lapses", () -> next.tryLock("a"));
        assertThat(frozen.holds("a")).isFalse();

        source.mend();
        assertThat(frozen.tryLock("a")).isFalse();
        assertThat(frozen.holds("a")).isFalse();
    }

    @Test
    void aLockLapsesIfItsHolderClosesOrFailsToGiveItBack() {
        FaultyDataSource source = new FaultyDataSource(database.pool);
        Locks failing = locks(source, "mail", SHORT);
        Locks closing = locks(database.pool, "mail", SHORT);
        assertThat(List.of(failing.tryLock("a"), failing.tryLock("kept"), closing.tryLock("b")))
                .containsOnly(true);

        closing.close();
        source.cut();
        assertThatThrownBy(() -> failing.unlock("a")).isInstanceOf(StoreException.class);
        source.mend();

        Locks next = locks("mail");
        Await.until("the first lapses", () -> next.tryLock("a"));
        Await.until("the second lapses", () -> next.tryLock("b"));
    }

    private Locks locks(String subscription) {
        return locks(database.pool, subscription, NEVER);
    }

    private Locks locks(DataSource source, String subscription, Duration length) {
        return closeLater(JdbcStores.builder(source)
                .codec(TestDatabase.CODEC)
                .leaseLength(length)
                .build()
                .deadLetters()
                .locks(subscription));
    }
}
