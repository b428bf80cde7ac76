package io.domainbus.spring.shop;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;

@EventName("order.placed")
public record OrderPlaced(EventMetadata metadata, String sku) implements DomainEvent {}
