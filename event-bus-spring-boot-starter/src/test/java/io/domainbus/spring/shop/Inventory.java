package io.domainbus.spring.shop;

import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import org.springframework.stereotype.Component;

@Component
@EventSubscriber(name = "inventory", once = true)
public class Inventory {
    private final Stock stock;

    Inventory(Stock stock) {
        this.stock = stock;
    }

    @Subscribe
    void on(OrderPlaced event) throws Exception {
        stock.reserve(event.sku());
    }
}
