package io.domainbus.spring.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.spring.PendingEvents;
import io.domainbus.spring.ShopTest;
import io.domainbus.spring.shop.Charges;
import io.domainbus.spring.shop.Mishaps;
import io.domainbus.spring.shop.Orders;
import io.domainbus.spring.shop.Purchase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.TestPropertySource;

/** The shop's tests on PostgreSQL, this time with auto-commit on. */
@EnabledIfEnvironmentVariable(named = PostgresSchema.VARIABLE, matches = ".+")
@TestPropertySource(properties = "spring.jpa.hibernate.ddl-auto=update")
@Import(PostgresShopTest.Database.class)
class PostgresShopTest extends ShopTest {
    @Autowired
    Mishaps mishaps;

    @Autowired
    JdbcTemplate jdbc;

    @Autowired
    Orders orders;

    @Autowired
    PendingEvents pending;

    @Autowired
    Charges charges;

    static class Database {
        @Bean
        PostgresSchema schema() {
            return new PostgresSchema();
        }

        @Bean
        HikariDataSource dataSource(PostgresSchema schema) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(schema.url());
            return pool;
        }
    }

    @Test
    void anErrorThatTheHandlerHasCaughtStillFailsItsAttempt() {
        mishaps.plan("inventory milk", () -> assertThatThrownBy(() -> jdbc.execute("SELECT 1 / 0")));

        orders.place(new Purchase("milk"));
        pending.await();

        assertThat(charges.countByReason("inventory milk")).isOne();
    }
}
