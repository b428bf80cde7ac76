package io.domainbus.jdbc;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.contract.OrderEvent;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

@OnlyOn(Dialect.SQLITE)
class SharedFileTest extends DatabaseTest {
    @Test
    void aProcessThatNeverStopsWritingDoesNotStarveAnothersWritersOrRelay() throws Exception {
        JdbcStores stores = stores();
        closeLater(new ChildJvm(folder, Hog.class, database.url)).await("writing");
        relay(stores, events -> CompletableFuture.completedFuture(null));

        for (int version = 1; version <= 20; version++) {
            commit(OrderEvent.placed("a", version));
            awaitEmptyOutbox();
        }
    }

    @Test
    void aWriterThatIsFrozenAtTheTurnstileStopsNobody() throws Exception {
        JdbcStores stores = stores();
        try (FileChannel frozen = FileChannel.open(turnstile(), WRITE)) {
            frozen.lock();

            commit(OrderEvent.placed("a", 1));
        }

        assertThat(stores.outbox().size()).isOne();
    }

    @Test
    void aTurnstileThatCannotBeOpenedIsDoneWithout() throws Exception {
        Files.createDirectory(turnstile());

        commit(OrderEvent.placed("a", 1));

        assertThat(stores().outbox().size()).isOne();
    }

    private Path turnstile() {
        return Path.of(database.column("SELECT file FROM pragma_database_list").get(0) + "-turn");
    }

    /** Begins each transaction as soon as the last has ended. */
    static final class Hog {
        public static void main(String[] arguments) {
            ChildJvm.haltWithParent();
            JdbcStores stores = JdbcStores.builder(TestDatabase.pool(arguments[0]))
                    .codec(TestDatabase.CODEC)
                    .build();
            for (int round = 0; ; round++) {
                stores.useTransaction(
                        tx -> LockSupport.parkNanos(Duration.ofMillis(50).toNanos()));
                if (round == 0) {
                    System.out.println("writing");
                }
            }
        }
    }
}
