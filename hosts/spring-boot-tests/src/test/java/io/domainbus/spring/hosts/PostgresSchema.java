package io.domainbus.spring.hosts;

import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A schema of its own on the server that DOMAINBUS_POSTGRES_URL names. */
final class PostgresSchema implements AutoCloseable {
    static final String VARIABLE = "DOMAINBUS_POSTGRES_URL";

    private final String name = "shop_" + UUID.randomUUID().toString().replace("-", "");
    private final JdbcTemplate server = new JdbcTemplate(new DriverManagerDataSource(System.getenv(VARIABLE)));

    PostgresSchema() {
        server.execute("CREATE SCHEMA " + name);
    }

    String url() {
        return System.getenv(VARIABLE) + "&currentSchema=" + name;
    }

    @Override
    public void close() {
        server.execute("DROP SCHEMA " + name + " CASCADE");
    }
}
