package io.domainbus.spring.autoconfigure;

import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventName;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jackson3.Jackson3EventCodec;
import io.domainbus.spring.StoredEventTypes;
import io.domainbus.spring.diagnostics.StartupMistake;
import io.domainbus.spring.subscribe.SubscriberBean;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;

/** Finds the application's events, and gives them a codec on the generation of Jackson that Spring Boot uses. */
@Configuration(proxyBeanMethods = false)
final class CodecConfiguration {
    private static final String BOOTS_JACKSON_3 =
            "org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration";

    /** They are those with a name under the application's packages, and those that its subscribers take from anywhere. */
    @Bean
    @ConditionalOnMissingBean
    StoredEventTypes domainbusEventTypes(ConfigurableApplicationContext context, DomainbusProperties properties) {
        var scanner = new ClassPathScanningCandidateComponentProvider(false, context.getEnvironment());
        scanner.setResourceLoader(context);
        scanner.addIncludeFilter(new AnnotationTypeFilter(EventName.class));
        List<String> own = AutoConfigurationPackages.has(context) ? AutoConfigurationPackages.get(context) : List.of();
        Stream<Class<?>> found = Stream.concat(own.stream(), properties.eventPackages().stream())
                .flatMap(name -> scanner.findCandidateComponents(name).stream())
                .map(each -> ClassUtils.resolveClassName(
                        Objects.requireNonNull(each.getBeanClassName()), context.getClassLoader()));
        Stream<Class<?>> taken = SubscriberBean.findAll(context.getBeanFactory()).stream()
                .flatMap(SubscriberBean::eventTypes)
                .flatMap(CodecConfiguration::withSubtypes);
        return new StoredEventTypes(Stream.concat(found, taken)
                .filter(type -> type.isAnnotationPresent(EventName.class) && !Modifier.isAbstract(type.getModifiers()))
                .distinct()
                .<Class<? extends DomainEvent>>map(CodecConfiguration::asEvent)
                .toList());
    }

    @Bean
    @ConditionalOnMissingBean
    EventCodec domainbusCodec(StoredEventTypes types, ConfigurableApplicationContext context) {
        SubscriberBean.findAll(context.getBeanFactory()).forEach(each -> each.requireAmong(types.all()));
        boolean jackson3 = ClassUtils.isPresent(BOOTS_JACKSON_3, context.getClassLoader())
                && !"jackson2"
                        .equals(context.getEnvironment().getProperty("spring.http.converters.preferred-json-mapper"));
        try {
            return jackson3 ? Jackson3EventCodec.of(types.toArray()) : JacksonEventCodec.of(types.toArray());
        } catch (IllegalArgumentException refused) {
            throw new StartupMistake(
                    "An event cannot be stored. " + refused.getMessage(),
                    "Correct the event's class, or declare an EventCodec bean.",
                    refused);
        }
    }

    private static Stream<Class<?>> withSubtypes(Class<?> type) {
        Stream<Class<?>> permitted = type.isSealed() ? Stream.of(type.getPermittedSubclasses()) : Stream.empty();
        return Stream.concat(Stream.of(type), permitted.flatMap(CodecConfiguration::withSubtypes));
    }

    private static Class<? extends DomainEvent> asEvent(Class<?> type) {
        if (!DomainEvent.class.isAssignableFrom(type)) {
            throw new StartupMistake(
                    type.getName() + " has an @EventName, but is not a DomainEvent.",
                    "Have it implement DomainEvent, with an EventMetadata named metadata as its first component.");
        }
        return type.asSubclass(DomainEvent.class);
    }
}
