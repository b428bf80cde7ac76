package io.domainbus.manual;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.SubscriptionOptions;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.OutboxRelay;
import io.domainbus.vertx.VertxEventBus;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the snippet that joins a borrowed {@code Vertx} to the outbox. */
class VertxOutboxTest {
    @EventName("order.paid")
    record Paid(EventMetadata metadata) implements DomainEvent {}

    private final Vertx vertx = Vertx.vertx();
    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcStores stores;

    VertxOutboxTest(@TempDir Path folder) {
        pool.setJdbcUrl("jdbc:sqlite:" + folder.resolve("shop.db") + "?journal_mode=WAL");
        stores =
                JdbcStores.builder(pool).codec(JacksonEventCodec.of(Paid.class)).build();
    }

    @AfterEach
    void close() throws Exception {
        vertx.close().toCompletionStage().toCompletableFuture().get(1, MINUTES);
        pool.close();
    }

    @Test
    void aCommittedEventReachesItsHandler() throws Exception {
        EventBus bus = VertxEventBus.builder()
                .vertx(vertx)
                .deadLetters(stores.deadLetters())
                .build();
        CompletableFuture<Paid> handled = new CompletableFuture<>();
        bus.subscribe(Paid.class, SubscriptionOptions.named("shipping"), event -> handled.complete(event));
        OutboxRelay relay = stores.outbox().relayTo(bus);
        Paid paid = new Paid(EventMetadata.of("order-42", 1));

        try (bus;
                relay) {
            stores.useTransaction(tx -> tx.publish(paid));

            assertThat(handled.get(1, MINUTES)).isEqualTo(paid);
        }
    }

    @Test
    void aBusWithTheDefaultQueueIsToldWhichSettingItLacks() {
        try (EventBus bus = VertxEventBus.create(vertx)) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> stores.outbox().relayTo(bus))
                    .withMessageContaining("builder().deadLetters(stores.deadLetters())");
        }
    }
}
