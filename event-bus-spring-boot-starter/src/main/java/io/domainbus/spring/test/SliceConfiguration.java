package io.domainbus.spring.test;

import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.ProcessedEventStore;
import io.domainbus.spring.autoconfigure.BusSettings;
import io.domainbus.spring.autoconfigure.DomainbusAutoConfiguration;
import io.domainbus.spring.autoconfigure.DomainbusProperties;
import io.domainbus.spring.subscribe.OnceRunners;
import io.domainbus.spring.subscribe.Subscribers;
import io.domainbus.testkit.TestEventBus;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** What takes the place of the real bus and the stores. It is not among the starter's listed auto-configurations. */
@AutoConfiguration(before = DomainbusAutoConfiguration.class)
final class SliceConfiguration {
    private static final int MARKS_KEPT = 100_000;

    @Bean
    @ConditionalOnMissingBean(EventBus.class)
    TestEventBus domainbus(BeanFactory beans) {
        return TestEventBus.builder()
                .with(engine -> BusSettings.apply(beans, engine))
                .build();
    }

    /** A slice has only some of the subscribers, so it cannot tell that a property names none. */
    @Bean
    Subscribers domainbusSubscribers(
            ConfigurableListableBeanFactory beans, EventBus bus, DomainbusProperties properties) {
        return new Subscribers(beans, bus, properties.subscriptions(), false);
    }

    /** Skips repeats, with marks on the heap and no transaction. */
    @Bean
    OnceRunners domainbusOnce() {
        ProcessedEventStore marks = ProcessedEventStore.inMemory(MARKS_KEPT);
        return transaction -> (options, events, handler) -> {
            String name = options.name().orElseThrow();
            Set<UUID> seen = new HashSet<>();
            List<DomainEvent> fresh = events.stream()
                    .filter(event -> seen.add(event.eventId()) && !marks.contains(name, event.eventId()))
                    .toList();
            if (!fresh.isEmpty()) {
                handler.handle(fresh);
                fresh.forEach(event -> marks.add(name, event.eventId()));
            }
        };
    }
}
