package io.domainbus.contract;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;

/** The events of the contract suites: a sealed family of named records, which any codec can store. */
public sealed interface OrderEvent extends DomainEvent {
    @EventName("order.placed")
    record Placed(EventMetadata metadata, String item) implements OrderEvent {}

    @EventName("order.paid")
    record Paid(EventMetadata metadata, long cents) implements OrderEvent {}

    @EventName("order.shipped")
    record Shipped(EventMetadata metadata) implements OrderEvent {}

    static Placed placed(String aggregateId, long version) {
        return new Placed(EventMetadata.of(aggregateId, version), "teapot");
    }

    static Paid paid(String aggregateId, long version) {
        return new Paid(EventMetadata.of(aggregateId, version), 1_250);
    }

    static Shipped shipped(String aggregateId, long version) {
        return new Shipped(EventMetadata.of(aggregateId, version));
    }
}
