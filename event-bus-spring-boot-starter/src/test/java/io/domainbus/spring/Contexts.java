package io.domainbus.spring;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.EventMetadata;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.spring.actuate.DomainbusActuatorAutoConfiguration;
import io.domainbus.spring.autoconfigure.DomainbusAutoConfiguration;
import io.domainbus.spring.shop.OrderPlaced;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.TransactionTemplate;

/** Small contexts with the starter and no other auto-configuration. */
final class Contexts {
    private Contexts() {}

    static ApplicationContextRunner bare() {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        DomainbusAutoConfiguration.class, DomainbusActuatorAutoConfiguration.class));
    }

    static ApplicationContextRunner onH2() {
        return on(newUrl());
    }

    static ApplicationContextRunner on(String url) {
        return bare().withBean(
                        "dataSource", DataSource.class, () -> pool(url), bean -> bean.setDestroyMethodName("close"))
                .withUserConfiguration(Managed.class);
    }

    static String newUrl() {
        return "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
    }

    static HikariDataSource pool(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setAutoCommit(false);
        return pool;
    }

    static OrderPlaced placed(String sku) {
        return new OrderPlaced(EventMetadata.of("order-1", 1), sku);
    }

    static List<String> heardIn(ApplicationContext context) {
        context.getBean(PendingEvents.class).await();
        return context.getBean(Mail.class).heard;
    }

    @EventSubscriber(name = "mail")
    static class Mail {
        final List<String> heard = new CopyOnWriteArrayList<>();

        @Subscribe
        void on(OrderPlaced event) {
            heard.add(event.sku());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement(proxyTargetClass = true)
    static class Managed {
        @Bean
        PlatformTransactionManager transactionManager(DataSource dataSource) {
            return new JdbcTransactionManager(dataSource);
        }

        @Bean
        TransactionTemplate transactions(PlatformTransactionManager transactionManager) {
            return new TransactionTemplate(transactionManager);
        }
    }
}
