package io.domainbus.spring.shop;

import io.domainbus.EventMetadata;
import io.domainbus.EventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Orders {
    private final Purchases purchases;
    private final EventPublisher events;

    Orders(Purchases purchases, EventPublisher events) {
        this.purchases = purchases;
        this.events = events;
    }

    @Transactional
    public void place(Purchase purchase) {
        purchases.save(purchase);
        events.publish(new OrderPlaced(EventMetadata.of(purchase.id(), 1), purchase.sku()));
    }
}
