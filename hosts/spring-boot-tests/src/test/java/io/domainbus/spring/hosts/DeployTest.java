package io.domainbus.spring.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.h2.tools.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The shop through a crash and a rolling deploy, with orders coming in all the while. */
class DeployTest {
    @TempDir
    Path logs;

    @Test
    void onH2() throws Exception {
        String database = "mem:" + UUID.randomUUID();
        DriverManager.getConnection("jdbc:h2:" + database + ";DB_CLOSE_DELAY=-1")
                .close();
        Server server = Server.createTcpServer("-tcpPort", "0").start();
        try {
            eachChargeIsMadeOnce("jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/" + database);
        } finally {
            server.stop();
        }
    }

    @Test
    @EnabledIfEnvironmentVariable(named = PostgresSchema.VARIABLE, matches = ".+")
    void onPostgres() throws Exception {
        try (PostgresSchema schema = new PostgresSchema()) {
            eachChargeIsMadeOnce(schema.url());
        }
    }

    private void eachChargeIsMadeOnce(String url) throws Exception {
        try (ShopProcess crashing = new ShopProcess(url, logs.resolve("crashing"), true)) {
            crashing.awaitLine("Hanging");
            crashing.awaitLine("Placed 40.");
        }
        try (ShopProcess old = new ShopProcess(url, logs.resolve("old"), false)) {
            old.awaitLine("Placed 1.");
            try (ShopProcess next = new ShopProcess(url, logs.resolve("next"), false)) {
                next.awaitLine("Placed 40.");
                old.terminate();
                next.finish();
            }
        }

        JdbcTemplate jdbc = new JdbcTemplate(new DriverManagerDataSource(url));
        List<String> ordered = jdbc.queryForList("SELECT sku FROM purchase ORDER BY sku", String.class);
        Function<String, List<String>> chargedBy = subscriber -> jdbc.queryForList(
                "SELECT substring(reason FROM position(' ' IN reason) + 1) FROM charge WHERE reason LIKE ? ORDER BY 1",
                String.class,
                subscriber + " %");
        assertThat(ordered).hasSizeGreaterThan(80);
        assertThat(chargedBy.apply("inventory")).isEqualTo(ordered);
        assertThat(chargedBy.apply("shipping")).isEqualTo(ordered);
        assertThat(chargedBy.apply("ledger")).containsAll(ordered);
    }
}
