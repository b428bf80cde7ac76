package io.domainbus.spring.shop;

import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Takes the follow-ups, in batches. */
@Component
@EventSubscriber(name = "shipping", once = true)
class Shipping {
    private final Charges charges;
    private final Mishaps mishaps;

    Shipping(Charges charges, Mishaps mishaps) {
        this.charges = charges;
        this.mishaps = mishaps;
    }

    @Subscribe
    @Transactional
    void on(List<StockReserved> events) throws Exception {
        for (StockReserved event : events) {
            charges.save(new Charge("shipping " + event.sku()));
            mishaps.after("shipping " + event.sku());
        }
    }
}
