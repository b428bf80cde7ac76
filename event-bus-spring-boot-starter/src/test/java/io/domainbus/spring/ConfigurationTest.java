package io.domainbus.spring;

import static io.domainbus.spring.Contexts.heardIn;
import static io.domainbus.spring.Contexts.placed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.BufferPolicy;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventPublisher;
import io.domainbus.EventSubscriber;
import io.domainbus.HandlerInterceptor;
import io.domainbus.HeaderPropagator;
import io.domainbus.RetryPolicy;
import io.domainbus.SubscriptionOptions;
import io.domainbus.core.JdkEventBus;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.spring.Contexts.Mail;
import io.domainbus.spring.publish.TransactionalPublisher;
import io.domainbus.spring.shop.ShopApplication;
import io.domainbus.spring.subscribe.SubscriptionProperties;
import java.io.IOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

class ConfigurationTest {
    private static final String JACKSON_2 = "com.fasterxml.jackson.datatype.jsr310.JavaTimeModule";

    @EventSubscriber(name = "order-mail", retries = 7, capacity = 64)
    static class Declared extends Mail {}

    private static SubscriptionOptions optionsOf(ApplicationContext context) {
        return context.getBean(EventBus.class).subscriptions().get(0).options();
    }

    @Test
    void aPropertyTakesThePlaceOfItsElementAndLeavesTheOthers() {
        Contexts.onH2()
                .withBean(Declared.class)
                .withPropertyValues(Stream.of(
                                "concurrency=8",
                                "max-batch=5",
                                "timeout=3s",
                                "buffer=sliding",
                                "retry-delay=2s",
                                "fixed-delay=true",
                                "max-delay=1m",
                                "jitter=0",
                                "abort-on=java.io.IOException",
                                "continue-after-dead-letter=true",
                                "deduplicate=10",
                                "formerly=mailer,post",
                                "from-start=true",
                                "once=true",
                                "inline=false",
                                "on-every-instance=false")
                        .map("domainbus.subscriptions.order-mail."::concat)
                        .toArray(String[]::new))
                .run(context -> {
                    SubscriptionOptions options = optionsOf(context);
                    RetryPolicy retry = options.retry().orElseThrow();

                    assertThat(options.concurrency()).isEqualTo(8);
                    assertThat(options.maxBatch()).isEqualTo(5);
                    assertThat(options.attemptTimeout()).contains(Duration.ofSeconds(3));
                    assertThat(options.buffer()).contains(BufferPolicy.sliding(64));
                    assertThat(options.formerNames()).containsExactly("mailer", "post");
                    assertThat(options.isFromStart()).isTrue();
                    assertThat(options.continuesAfterDeadLetter()).isTrue();
                    assertThat(options.processedEvents()).isPresent();
                    assertThat(options.once()).isPresent();
                    assertThat(retry.retries()).isEqualTo(7);
                    assertThat(retry.delayBefore(3)).hasSeconds(2);
                    assertThat(retry.isRetryable(new IOException())).isFalse();
                });
    }

    @Test
    void everyElementThatIsAnOptionHasAProperty() {
        assertThat(Stream.of(EventSubscriber.class.getDeclaredMethods())
                        .map(Method::getName)
                        .filter(name -> !Set.of("name", "covers").contains(name)))
                .containsExactlyInAnyOrderElementsOf(Stream.of(SubscriptionProperties.class.getRecordComponents())
                        .map(each -> each.getName())
                        .toList());
    }

    @Test
    void theEnvironmentCanSetAnOptionOfANameWithADash() {
        var variables = new SystemEnvironmentPropertySource(
                StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                Map.of("DOMAINBUS_SUBSCRIPTIONS_ORDERMAIL_CONCURRENCY", "4"));

        Contexts.bare()
                .withBean(Declared.class)
                .withPropertyValues("domainbus.subscriptions.order-mail.max-batch=5")
                .withInitializer(
                        context -> context.getEnvironment().getPropertySources().addFirst(variables))
                .run(context -> {
                    assertThat(optionsOf(context).concurrency()).isEqualTo(4);
                    assertThat(optionsOf(context).maxBatch()).isEqualTo(5);
                });
    }

    @Test
    void theDefaultsAreTheBuses() {
        Contexts.bare()
                .withBean(Mail.class)
                .withPropertyValues("domainbus.defaults.capacity=10", "domainbus.defaults.retries=9")
                .run(context -> {
                    assertThat(optionsOf(context).buffer()).contains(BufferPolicy.bounded(10));
                    assertThat(optionsOf(context).retry().orElseThrow().retries())
                            .isEqualTo(9);
                });
    }

    @Test
    void thePropertiesAreDescribedForTheIde() throws IOException {
        List<String> files = new ArrayList<>();
        for (var each : new PathMatchingResourcePatternResolver()
                .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
            files.add(each.getContentAsString(UTF_8));
        }

        assertThat(files.stream().filter(each -> each.contains("domainbus.durable")))
                .singleElement()
                .asString()
                .contains(
                        "domainbus.defaults.retry-delay",
                        "domainbus.jdbc.poll-interval",
                        "SubscriptionProperties>",
                        "How long handlers may go on");
    }

    @Test
    void eventsAreFoundUnderTheApplicationsPackagesAndTheTablesGoWhereTheyAreTold() {
        Contexts.onH2()
                .withInitializer(context -> AutoConfigurationPackages.register(
                        (BeanDefinitionRegistry) context, ShopApplication.class.getPackageName()))
                .withPropertyValues("domainbus.jdbc.schema=EVENTS", "domainbus.jdbc.table-prefix=shop_")
                .run(context -> {
                    assertThat(context.getBean(EventCodec.class).types())
                            .containsKeys("order.placed", "stock.reserved");
                    assertThat(new JdbcTemplate(context.getBean(DataSource.class))
                                    .queryForList("SELECT * FROM events.shop_outbox"))
                            .isEmpty();
                });
    }

    static class Service {
        @Autowired
        EventPublisher events;
    }

    @Test
    void theInjectedPublisherIsTheTransactionalOneAlsoBesideABusOfTheApplications() {
        Contexts.bare()
                .withBean(Service.class)
                .withBean(Mail.class)
                .withBean("own", EventBus.class, JdkEventBus::create)
                .run(context -> {
                    assertThat(context.getBean(Service.class).events).isInstanceOf(TransactionalPublisher.class);

                    context.getBean(Service.class).events.publish(placed("milk"));

                    assertThat(heardIn(context)).containsExactly("milk");
                    assertThat(context.getBeansOfType(EventBus.class)).containsOnlyKeys("own");
                });
    }

    record Doubling(EventPublisher next) implements EventPublisher {
        @Override
        public void publishAll(List<? extends DomainEvent> events) {
            next.publishAll(events);
            next.publishAll(events);
        }
    }

    @Test
    void aPublisherOfTheApplicationsIsPreferredAndCanWrapTheStarters() {
        Contexts.bare().withBean(Service.class).withBean(Doubling.class).run(context -> {
            assertThat(context.getBean(Service.class).events)
                    .isInstanceOfSatisfying(
                            Doubling.class, own -> assertThat(own.next()).isInstanceOf(TransactionalPublisher.class));
        });
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = JACKSON_2)
    static class Upcasting {
        @Bean
        EventCodec codec(StoredEventTypes types) {
            return JacksonEventCodec.of(types.toArray()).withUpcaster("order.placed", json -> json.remove("colour"));
        }
    }

    @Test
    void theApplicationsOwnPartsArePutOnTheBus() {
        List<String> calls = new CopyOnWriteArrayList<>();
        HandlerInterceptor interceptor = attempt -> {
            calls.add(attempt.subscription() + " " + attempt.headers());
            return attempt.proceed();
        };
        HeaderPropagator tenant = new HeaderPropagator() {
            @Override
            public void capture(Map<String, String> headers) {
                headers.put("tenant", "acme");
            }

            @Override
            public AutoCloseable restore(Map<String, String> unused) {
                return () -> {};
            }
        };

        Contexts.onH2()
                .withBean(Mail.class)
                .withUserConfiguration(Upcasting.class)
                .withBean(HandlerInterceptor.class, () -> interceptor)
                .withBean(HeaderPropagator.class, () -> tenant)
                .withBean(EventBusCustomizer.class, () -> builder -> builder.retry(RetryPolicy.none()))
                .run(context -> {
                    context.publishEvent(placed("milk"));

                    assertThat(heardIn(context)).containsExactly("milk");
                    assertThat(calls).containsExactly("mail {tenant=acme}");
                    assertThat(optionsOf(context).retry().orElseThrow().retries())
                            .isZero();
                    assertThat(context.getBeansOfType(EventCodec.class))
                            .containsOnlyKeys(ClassUtils.isPresent(JACKSON_2, null) ? "codec" : "domainbusCodec");
                });
    }

    @Test
    void theStoresGoBehindAProxyThatJoinsTransactions() {
        try (HikariDataSource pool = Contexts.pool(Contexts.newUrl())) {
            Contexts.bare()
                    .withBean(DataSource.class, () -> new TransactionAwareDataSourceProxy(pool))
                    .withUserConfiguration(Contexts.Managed.class)
                    .withBean(Mail.class)
                    .run(context -> {
                        context.getBean(TransactionTemplate.class)
                                .executeWithoutResult(status -> context.publishEvent(placed("milk")));

                        assertThat(heardIn(context)).containsExactly("milk");
                        assertThat(context.getBean(JdbcStores.class).dataSource())
                                .isSameAs(pool);
                    });
        }
    }
}
