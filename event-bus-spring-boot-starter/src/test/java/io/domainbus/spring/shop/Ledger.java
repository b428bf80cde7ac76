package io.domainbus.spring.shop;

import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Transactional, but without marks. */
@Component
@EventSubscriber(name = "ledger")
class Ledger {
    private final Charges charges;
    private final Mishaps mishaps;

    Ledger(Charges charges, Mishaps mishaps) {
        this.charges = charges;
        this.mishaps = mishaps;
    }

    @Subscribe
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    void on(OrderPlaced event) throws Exception {
        charges.saveAndFlush(new Charge("ledger " + event.sku()));
        mishaps.after("ledger " + event.sku());
    }
}
