package io.domainbus.spring;

import static io.domainbus.spring.Contexts.heardIn;
import static io.domainbus.spring.Contexts.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventPublisher;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jackson3.Jackson3EventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.OutboxRelay;
import io.domainbus.spring.Contexts.Mail;
import io.domainbus.spring.shop.OrderPlaced;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

class LifecycleTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eventsThatWaitAtTheStartReachTheSubscriberAlsoBesideARelayBean(boolean ownRelay) {
        String url = Contexts.newUrl();
        List<String> skus = IntStream.range(0, 200).mapToObj(Integer::toString).toList();
        try (HikariDataSource pool = Contexts.pool(url)) {
            JdbcStores.builder(pool)
                    .codec(codec())
                    .build()
                    .useTransaction(tx ->
                            tx.publishAll(skus.stream().map(Contexts::placed).toList()));
        }
        ApplicationContextRunner runner = Contexts.on(url).withBean(Mail.class);

        (ownRelay ? runner.withUserConfiguration(OwnRelay.class) : runner)
                .run(context -> assertThat(heardIn(context)).isEqualTo(skus));
    }

    private static EventCodec codec() {
        return SpringBootVersion.getVersion().startsWith("3.")
                ? JacksonEventCodec.of(OrderPlaced.class)
                : Jackson3EventCodec.of(OrderPlaced.class);
    }

    @Configuration(proxyBeanMethods = false)
    static class OwnRelay {
        @Bean
        OutboxRelay relay(JdbcStores stores, EventBus bus) {
            return stores.outbox().relayTo(bus);
        }
    }

    /** Publishes as it starts, and fails each first attempt, so that an event is still pending when the context closes. */
    @EventSubscriber(name = "ledger")
    static class Ledger implements SmartLifecycle, DisposableBean {
        final List<String> calls = new CopyOnWriteArrayList<>();
        final Set<String> tried = ConcurrentHashMap.newKeySet();

        @Autowired
        EventPublisher events;

        @Autowired
        EventBus bus;

        @Subscribe
        void on(OrderPlaced event) {
            if (tried.add(event.sku())) {
                throw new IllegalStateException("Not yet");
            }
            calls.add(event.sku());
        }

        @Override
        public void start() {
            events.publish(placed("first"));
            calls.add("started with "
                    + bus.subscription("ledger").orElseThrow().stats().accepted());
        }

        @Override
        public void stop() {}

        @Override
        public boolean isRunning() {
            return !calls.isEmpty();
        }

        @Override
        public void destroy() {
            calls.add("destroyed");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void handlersRunAfterTheBeansHaveStartedAndBeforeTheyAreDestroyed(boolean paused) {
        Contexts.bare().withBean(Ledger.class).run(context -> {
            Ledger ledger = context.getBean(Ledger.class);
            if (paused) {
                context.stop();
            }
            context.publishEvent(placed("last"));

            context.close();

            assertThat(ledger.calls).containsExactly("started with 0", "first", "last", "destroyed");
        });
    }

    @EventSubscriber(name = "hanging")
    static class Hanging {
        final CountDownLatch entered = new CountDownLatch(1);

        @Subscribe
        void on(OrderPlaced unused) throws InterruptedException {
            entered.countDown();
            new CountDownLatch(1).await();
        }
    }

    @EventSubscriber(name = "hanging")
    static class Mended extends Mail {}

    @Test
    void aHandlerThatHangsIsExplainedAndGivenUpAndItsEventIsKept() {
        ApplicationContextRunner runner =
                Contexts.on(Contexts.newUrl()).withPropertyValues("domainbus.shutdown-grace=50ms");

        runner.withBean(Hanging.class).run(context -> {
            context.publishEvent(placed("milk"));
            context.getBean(Hanging.class).entered.await();

            assertThatIllegalStateException()
                    .isThrownBy(() -> context.getBean(PendingEvents.class).await(Duration.ofMillis(10)))
                    .withMessageContaining("'hanging' has 1 pending");
        });

        runner.withBean(Mended.class)
                .run(context -> assertThat(heardIn(context)).containsExactly("milk"));
    }
}
