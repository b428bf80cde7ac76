package io.domainbus.spring.autoconfigure;

import io.domainbus.EventBus;
import io.domainbus.core.JdkEventBus;
import io.domainbus.vertx.VertxEventBus;
import io.vertx.core.Vertx;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The bus: on the application's {@code Vertx} if it has one and the adapter, and otherwise on the JDK's threads. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnMissingBean(EventBus.class)
final class BusConfiguration {
    @Bean
    @ConditionalOnMissingBean
    EventBus domainbus(BeanFactory beans) {
        return BusSettings.apply(beans, JdkEventBus.builder()).build();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(VertxEventBus.class)
    @ConditionalOnSingleCandidate(Vertx.class)
    static final class OnVertx {
        @Bean
        EventBus domainbus(BeanFactory beans, Vertx vertx) {
            return BusSettings.apply(beans, VertxEventBus.builder().vertx(vertx))
                    .build();
        }
    }
}
