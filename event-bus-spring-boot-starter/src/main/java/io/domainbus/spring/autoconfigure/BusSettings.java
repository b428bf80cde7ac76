package io.domainbus.spring.autoconfigure;

import io.domainbus.BusObserver;
import io.domainbus.ContextPropagator;
import io.domainbus.DeadLetterQueue;
import io.domainbus.HandlerInterceptor;
import io.domainbus.HeaderPropagator;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.BusBuilder;
import io.domainbus.core.annotation.DeclaredOptions;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.spring.EventBusCustomizer;
import org.springframework.beans.factory.BeanFactory;

/** Gives a bus's builder the properties, and the beans that belong on a bus. */
public final class BusSettings {
    private BusSettings() {}

    public static <B extends BusBuilder<B>> B apply(BeanFactory beans, B builder) {
        DomainbusProperties properties = beans.getBean(DomainbusProperties.class);
        SubscriptionOptions defaults =
                properties.defaults().applyTo(DeclaredOptions.annotationOf(Object.class), "domainbus.defaults");
        defaults.buffer().ifPresent(builder::buffer);
        defaults.retry().ifPresent(builder::retry);
        builder.publishTimeout(properties.publishTimeout());
        builder.unwellAfter(properties.unwellAfter());

        beans.getBeanProvider(JdbcStores.class).ifUnique(stores -> builder.deadLetters(stores.deadLetters()));
        beans.getBeanProvider(DeadLetterQueue.class).ifAvailable(builder::deadLetters);
        beans.getBeanProvider(BusObserver.class).orderedStream().forEach(builder::observer);
        beans.getBeanProvider(HandlerInterceptor.class).orderedStream().forEach(builder::interceptor);
        beans.getBeanProvider(ContextPropagator.class).orderedStream().forEach(builder::propagator);
        beans.getBeanProvider(HeaderPropagator.class).orderedStream().forEach(builder::headers);
        beans.getBeanProvider(EventBusCustomizer.class).orderedStream().forEach(each -> each.customize(builder));
        return builder;
    }
}
