package shop;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.JdkEventBus;

public class Shop {
    sealed interface OrderEvent extends DomainEvent {}

    record OrderPlaced(EventMetadata metadata, long cents) implements OrderEvent {}

    record OrderShipped(EventMetadata metadata) implements OrderEvent {}

    public static void main(String[] arguments) {
        try (EventBus bus = JdkEventBus.create()) {
            bus.subscribe(OrderEvent.class, SubscriptionOptions.named("history"), event -> {
                System.out.println(event.aggregateId() + ": " + event.getClass().getSimpleName());
            });
            bus.subscribe(OrderPlaced.class, SubscriptionOptions.named("shipping"), placed -> {
                EventMetadata next = EventMetadata.of(placed.aggregateId(), 2);
                bus.publish(new OrderShipped(next.causedBy(placed)));
            });

            bus.publish(new OrderPlaced(EventMetadata.of("order-42", 1), 1999));
        }
    }
}
