package io.domainbus.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.domainbus.spring.shop.Orders;
import io.domainbus.spring.shop.Purchase;
import io.domainbus.spring.shop.ShopApplication;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.transaction.support.TransactionTemplate;

class ClosingTest {
    @Test
    void aTransactionThatOutlivesHibernateStoresNoEventWithoutItsEntity() {
        String url = Contexts.newUrl();
        ConfigurableApplicationContext shop = new SpringApplicationBuilder(ShopApplication.class)
                .web(WebApplicationType.NONE)
                .properties(
                        "spring.datasource.url=" + url,
                        "spring.datasource.type=" + SimpleDriverDataSource.class.getName(), // which stays open
                        "spring.jpa.hibernate.ddl-auto=update",
                        "spring.flyway.enabled=false")
                .run();
        JdbcTemplate jdbc = shop.getBean(JdbcTemplate.class);

        Throwable failure =
                catchThrowable(() -> shop.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                    shop.getBean(Orders.class).place(new Purchase("milk"));
                    shop.close();
                }));

        assertThat(jdbc.queryForList("SELECT * FROM purchase")).isEmpty();
        assertThat(jdbc.queryForList("SELECT * FROM domainbus_outbox")).isEmpty();
        assertThat(failure).hasMessageContaining("closed");
    }
}
