package io.domainbus.spring.shop;

import io.domainbus.EventMetadata;
import io.domainbus.EventPublisher;
import org.springframework.stereotype.Service;

@Service
public class Stock {
    private final Charges charges;
    private final EventPublisher events;
    private final Mishaps mishaps;

    Stock(Charges charges, EventPublisher events, Mishaps mishaps) {
        this.charges = charges;
        this.events = events;
        this.mishaps = mishaps;
    }

    public void reserve(String sku) throws Exception {
        charges.saveAndFlush(new Charge("inventory " + sku));
        events.publish(new StockReserved(EventMetadata.of(sku, 1), sku));
        mishaps.after("inventory " + sku);
    }
}
