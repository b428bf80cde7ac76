package shop;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.JdkEventBus;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.OutboxRelay;

public class DurableShop {
    @EventName("order.placed")
    record OrderPlaced(EventMetadata metadata, long cents) implements DomainEvent {}

    public static void main(String[] arguments) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:sqlite:shop.db?journal_mode=WAL");
        EventCodec codec = JacksonEventCodec.of(OrderPlaced.class);
        JdbcStores stores = JdbcStores.builder(pool).codec(codec).build();

        EventBus bus = JdkEventBus.builder().deadLetters(stores.deadLetters()).build();
        bus.subscribe(OrderPlaced.class, SubscriptionOptions.named("mail"), event -> {
            System.out.println("Thank you for " + event.aggregateId());
        });
        OutboxRelay relay = stores.outbox().relayTo(bus);

        stores.useTransaction(tx -> {
            // Save the order on tx.connection(), then:
            tx.publish(new OrderPlaced(EventMetadata.of("order-42", 1), 1999));
        });

        relay.whenDrained().toCompletableFuture().join(); // a service would keep running instead
        relay.close();
        bus.close();
        pool.close();
    }
}
