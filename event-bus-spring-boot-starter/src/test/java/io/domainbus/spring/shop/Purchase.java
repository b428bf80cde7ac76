package io.domainbus.spring.shop;

import io.domainbus.EventMetadata;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;
import org.springframework.data.domain.AbstractAggregateRoot;

@Entity
public class Purchase extends AbstractAggregateRoot<Purchase> {
    @Id
    private String id;

    private String sku;

    protected Purchase() {}

    public Purchase(String sku) {
        this.id = UUID.randomUUID().toString();
        this.sku = sku;
    }

    String id() {
        return id;
    }

    String sku() {
        return sku;
    }

    public Purchase announced() {
        registerEvent(new OrderPlaced(EventMetadata.of(id, 1), sku));
        return this;
    }
}
