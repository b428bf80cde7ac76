package io.domainbus.spring.autoconfigure;

import io.domainbus.EventBus;
import io.domainbus.EventPublisher;
import io.domainbus.spi.TwoStepPublisher;
import io.domainbus.spring.PendingEvents;
import io.domainbus.spring.diagnostics.StartupMistake;
import io.domainbus.spring.lifecycle.BusLifecycle;
import io.domainbus.spring.lifecycle.Delivery;
import io.domainbus.spring.lifecycle.DeliveryLifecycle;
import io.domainbus.spring.lifecycle.Draining;
import io.domainbus.spring.lifecycle.MemoryDelivery;
import io.domainbus.spring.publish.ApplicationEventBridge;
import io.domainbus.spring.publish.Gate;
import io.domainbus.spring.publish.TransactionListeners;
import io.domainbus.spring.publish.TransactionalPublisher;
import io.domainbus.spring.subscribe.Subscribers;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;

/** The bus, the publisher and the subscribers. It comes last, so that it sees a {@code DataSource} whoever declares one. */
@AutoConfiguration
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@EnableConfigurationProperties(DomainbusProperties.class)
@Import({DurableConfiguration.class, BusConfiguration.class})
public final class DomainbusAutoConfiguration {
    static final String PUBLISHER = "domainbusPublisher";

    private final Gate registered = new Gate();

    @Bean
    @ConditionalOnMissingBean
    static PublisherPrecedence domainbusPublisherPrecedence() {
        return new PublisherPrecedence();
    }

    @Bean
    @ConditionalOnMissingBean
    static TransactionListeners domainbusTransactionListeners(ConfigurableApplicationContext context) {
        return new TransactionListeners(context);
    }

    @Bean
    @ConditionalOnMissingBean
    static ApplicationEventBridge domainbusApplicationEventBridge(ObjectProvider<EventPublisher> publisher) {
        return new ApplicationEventBridge(publisher::getObject);
    }

    @Bean
    @ConditionalOnMissingBean
    Delivery domainbusMemoryDelivery(EventBus bus, DomainbusProperties properties) {
        if (Boolean.TRUE.equals(properties.durable())) {
            throw new StartupMistake(
                    "domainbus.durable is true, but there is no DataSource for the outbox.",
                    "Add spring-boot-starter-jdbc or spring-boot-starter-data-jpa and a driver, and set spring.datasource.url.");
        }
        return new MemoryDelivery(stepsOf(bus));
    }

    @Bean(PUBLISHER)
    @ConditionalOnMissingBean(name = PUBLISHER)
    EventPublisher domainbusPublisher(EventBus bus, Delivery delivery) {
        return new TransactionalPublisher(stepsOf(bus), delivery::publishAll, registered);
    }

    @Bean
    @ConditionalOnMissingBean
    PendingEvents domainbusPendingEvents(Delivery delivery, EventBus bus) {
        return new Draining(delivery, bus);
    }

    @Bean
    @ConditionalOnMissingBean
    Subscribers domainbusSubscribers(
            ConfigurableListableBeanFactory beans, EventBus bus, DomainbusProperties properties) {
        return new Subscribers(beans, bus, properties.subscriptions(), true);
    }

    @Bean
    @ConditionalOnMissingBean
    DeliveryLifecycle domainbusDeliveryLifecycle(Delivery delivery, EventBus bus, DomainbusProperties properties) {
        return new DeliveryLifecycle(delivery, bus, properties.shutdownGrace());
    }

    @Bean
    @ConditionalOnMissingBean
    BusLifecycle domainbusLifecycle(
            ConfigurableApplicationContext context,
            EventBus bus,
            Subscribers subscribers,
            ObjectProvider<DeliveryLifecycle> delivery) {
        // The grace is asked for late, since Spring starts a bean's dependencies before it, whatever their phase.
        return new BusLifecycle(
                context,
                bus,
                subscribers::registerAll,
                registered,
                () -> delivery.getObject().graceLeft());
    }

    private static TwoStepPublisher stepsOf(EventBus bus) {
        if (bus instanceof TwoStepPublisher steps) {
            return steps;
        }
        throw new StartupMistake(
                "The EventBus bean, a " + bus.getClass().getName() + ", cannot hold events back until a commit.",
                "Declare one of the library's buses as the bean, or have yours implement TwoStepPublisher.");
    }
}
