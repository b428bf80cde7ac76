package io.domainbus.spring.actuate;

import io.domainbus.EventBus;
import io.domainbus.console.EventBusConsole;
import io.domainbus.micrometer.EventBusMetrics;
import io.domainbus.micrometer.EventBusTracing;
import io.domainbus.spring.autoconfigure.DomainbusAutoConfiguration;
import io.domainbus.spring.autoconfigure.DomainbusProperties;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.DispatcherServlet;

/** Health, meters, traces and the console, each if the application has what it needs. */
@AutoConfiguration(after = DomainbusAutoConfiguration.class)
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnBean({EventBus.class, DomainbusProperties.class})
@Import({Boot3HealthConfiguration.class, Boot4HealthConfiguration.class})
public final class DomainbusActuatorAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean
    @ConditionalOnBean(ObservationRegistry.class)
    EventBusTracing domainbusTracing(ObservationRegistry registry) {
        return new EventBusTracing(registry);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static final class Meters {
        @Bean
        @ConditionalOnMissingBean
        EventBusMetrics domainbusMetrics(EventBus bus) {
            return new EventBusMetrics(bus);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({ConditionalOnAvailableEndpoint.class, DispatcherServlet.class})
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static final class Console {
        @Bean
        @ConditionalOnMissingBean
        @ConditionalOnAvailableEndpoint(exposure = EndpointExposure.WEB)
        ConsoleEndpoint domainbusEndpoint(EventBus bus, EndpointAccessResolver access, DomainbusProperties properties) {
            EventBusConsole.Builder console = EventBusConsole.builder(bus).guardedByHost();
            if (access.accessFor(EndpointId.of(ConsoleEndpoint.ID), Access.READ_ONLY) != Access.UNRESTRICTED) {
                console.readOnly();
            }
            if (properties.console().showPayloads()) {
                console.showPayloads();
            }
            return new ConsoleEndpoint(console.handler());
        }
    }
}
