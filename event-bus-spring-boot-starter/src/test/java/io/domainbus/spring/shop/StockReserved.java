package io.domainbus.spring.shop;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;

@EventName("stock.reserved")
public record StockReserved(EventMetadata metadata, String sku) implements DomainEvent {}
