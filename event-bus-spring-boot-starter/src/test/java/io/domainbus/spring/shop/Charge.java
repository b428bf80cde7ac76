package io.domainbus.spring.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** Hibernate writes it only at the commit, and nothing keeps the same one from being written twice. */
@Entity
public class Charge {
    @Id
    private UUID id;

    String reason;

    protected Charge() {}

    public Charge(String reason) {
        this.id = UUID.randomUUID();
        this.reason = reason;
    }
}
