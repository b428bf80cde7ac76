package io.domainbus.spring.autoconfigure;

import io.domainbus.EventPublisher;
import io.domainbus.EventSink;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Decides what is injected as an {@link EventPublisher}: the application's own bean if it has one, and otherwise the starter's. A bus
 * and a broker's publisher are such beans too, but they pass the transaction by, so they come last.
 */
final class PublisherPrecedence implements BeanFactoryPostProcessor {
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        List<BeanDefinition> own = new ArrayList<>();
        for (String name : beans.getBeanNamesForType(EventPublisher.class, true, false)) {
            if (!beans.containsBeanDefinition(name) || name.equals(DomainbusAutoConfiguration.PUBLISHER)) {
                continue;
            }
            if (beans.isTypeMatch(name, EventSink.class)) {
                beans.getBeanDefinition(name).setFallback(true);
            } else {
                own.add(beans.getBeanDefinition(name));
            }
        }
        if (own.size() == 1) {
            own.get(0).setPrimary(true);
        }
    }
}
