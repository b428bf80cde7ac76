package io.domainbus.spring;

import io.domainbus.core.BusBuilder;

/** A bean that adjusts the bus's builder after the properties have, such as to give it an executor. */
@FunctionalInterface
public interface EventBusCustomizer {
    void customize(BusBuilder<?> builder);
}
