package io.domainbus.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.EventBus;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.core.JdkEventBus;
import io.domainbus.manual.GettingStartedTest.OrderPlaced;
import io.domainbus.manual.GettingStartedTest.Orders;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Runs the configuration of "Inside Spring Boot". */
class SpringTest {
    @Configuration
    static class EventBusConfiguration {
        @Bean
        EventBus eventBus() {
            return JdkEventBus.create();
        }

        @Bean
        SmartInitializingSingleton registerSubscribers(EventBus bus, ListableBeanFactory beans) {
            return () ->
                    beans.getBeansWithAnnotation(EventSubscriber.class).values().forEach(bus::register);
        }

        @Bean
        SmartLifecycle drainOnStop(EventBus bus) {
            return new SmartLifecycle() {
                private volatile boolean running;

                @Override
                public void start() {
                    running = true;
                }

                @Override
                public void stop() {
                    bus.close();
                    running = false;
                }

                @Override
                public boolean isRunning() {
                    return running;
                }

                @Override
                public int getPhase() {
                    return 0; // stops after the web server, and before any bean is destroyed
                }
            };
        }
    }

    /** Fails each first attempt, so that its event is still pending when the context closes. */
    @EventSubscriber(name = "ledger")
    static class Ledger implements DisposableBean {
        final List<String> calls = new CopyOnWriteArrayList<>();

        @Subscribe
        void on(OrderPlaced event) {
            calls.add(event.aggregateId());
            if (calls.size() == 1) {
                throw new IllegalStateException("not yet");
            }
        }

        @Override
        public void destroy() {
            calls.add("destroyed");
        }
    }

    @Test
    void subscriberBeansAreRegisteredAndDrainedBeforeTheyAreDestroyed() {
        Ledger ledger;
        try (var context = new AnnotationConfigApplicationContext(EventBusConfiguration.class, Ledger.class)) {
            ledger = context.getBean(Ledger.class);
            new Orders(context.getBean(EventBus.class)).place("order-42", 1999);
        }

        assertThat(ledger.calls).containsExactly("order-42", "order-42", "destroyed");
    }
}
