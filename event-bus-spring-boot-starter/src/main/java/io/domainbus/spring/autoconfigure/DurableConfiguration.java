package io.domainbus.spring.autoconfigure;

import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.HeaderPropagator;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.StoreException;
import io.domainbus.spi.DurableDeadLetterQueue;
import io.domainbus.spring.diagnostics.StartupMistake;
import io.domainbus.spring.lifecycle.Delivery;
import io.domainbus.spring.lifecycle.OutboxDelivery;
import io.domainbus.spring.subscribe.OnceRunners;
import io.domainbus.spring.subscribe.TransactionalOnce;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** The stores and the way through their outbox, for an application that has a database. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBean(DataSource.class)
@ConditionalOnBooleanProperty(name = "domainbus.durable", matchIfMissing = true)
@Import(CodecConfiguration.class)
final class DurableConfiguration {
    private static final String WITHOUT = " To keep events in memory instead, set domainbus.durable=false.";

    @Bean
    @ConditionalOnMissingBean
    @DependsOnDatabaseInitialization
    JdbcStores domainbusStores(
            ListableBeanFactory beans,
            EventCodec codec,
            ObjectProvider<HeaderPropagator> headers,
            DomainbusProperties properties) {
        DomainbusProperties.Jdbc jdbc = properties.jdbc();
        JdbcStores.Builder builder =
                JdbcStores.builder(dataSource(beans, jdbc.dataSource())).codec(codec);
        headers.orderedStream().forEach(builder::headers);
        try {
            Optional.ofNullable(jdbc.schema()).ifPresent(builder::schema);
            return builder.tablePrefix(jdbc.tablePrefix())
                    .migrate(jdbc.migrate())
                    .pollInterval(jdbc.pollInterval())
                    .maxInFlight(jdbc.maxInFlight())
                    .retention(jdbc.retention())
                    .processedRetention(jdbc.processedRetention())
                    .build();
        } catch (IllegalArgumentException | StoreException refused) {
            throw new StartupMistake(
                    "The outbox cannot be set up. " + refused.getMessage()
                            + (refused.getCause() == null
                                    ? ""
                                    : ": "
                                            + NestedExceptionUtils.getMostSpecificCause(refused)
                                                    .getMessage()),
                    "Check the database and the properties under spring.datasource and domainbus.jdbc."
                            + (jdbc.migrate()
                                    ? ""
                                    : " With domainbus.jdbc.migrate=false, a migration of yours must run the SQL of JdbcStores.schema(…).")
                            + WITHOUT,
                    refused);
        }
    }

    @Bean
    @ConditionalOnMissingBean
    Delivery domainbusOutboxDelivery(JdbcStores stores, EventBus bus) {
        if (!(bus.deadLetters() instanceof DurableDeadLetterQueue)) {
            throw new StartupMistake(
                    "The bus keeps its dead letters in memory, so a stored event that fails would be lost.",
                    "Build the bus with deadLetters(stores.deadLetters()), or adjust the starter's with an EventBusCustomizer."
                            + WITHOUT);
        }
        return new OutboxDelivery(stores, bus);
    }

    @Bean
    @ConditionalOnMissingBean
    OnceRunners domainbusOnce(BeanFactory beans, JdbcStores stores) {
        return new TransactionalOnce(beans, stores);
    }

    /** The stores' own statements must stay out of the application's transactions, so they get what is behind a proxy that joins. */
    private static DataSource dataSource(ListableBeanFactory beans, @Nullable String name) {
        List<String> names = List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, DataSource.class));
        DataSource chosen = name == null
                ? beans.getBeanProvider(DataSource.class).getIfUnique()
                : names.contains(name) ? beans.getBean(name, DataSource.class) : null;
        if (chosen == null) {
            throw new StartupMistake(
                    "It is not clear which of the data sources " + names + " is to hold the outbox.",
                    "Set domainbus.jdbc.data-source to the one whose transactions publish events, or make that one @Primary."
                            + WITHOUT);
        }
        return chosen instanceof TransactionAwareDataSourceProxy proxy
                ? Objects.requireNonNull(proxy.getTargetDataSource())
                : chosen;
    }
}
