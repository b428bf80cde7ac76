package io.domainbus.spring.actuate;

import io.domainbus.EventBus;
import org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The health indicator, in the types that Boot 3 has for it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass({HealthIndicator.class, ConditionalOnEnabledHealthIndicator.class})
final class Boot3HealthConfiguration {
    @Bean
    @ConditionalOnMissingBean(name = "domainbusHealthIndicator")
    @ConditionalOnEnabledHealthIndicator("domainbus")
    HealthIndicator domainbusHealthIndicator(EventBus bus) {
        return () -> {
            HealthReport report = HealthReport.of(bus);
            return Health.status(report.status()).withDetails(report.details()).build();
        };
    }
}
