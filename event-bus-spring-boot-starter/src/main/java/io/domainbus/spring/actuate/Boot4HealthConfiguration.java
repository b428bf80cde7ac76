package io.domainbus.spring.actuate;

import io.domainbus.EventBus;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The health indicator, in the types that Boot 4 has for it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass({HealthIndicator.class, ConditionalOnEnabledHealthIndicator.class})
final class Boot4HealthConfiguration {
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
