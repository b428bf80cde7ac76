package io.domainbus.console;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** An empty database for several instances: a schema in PostgreSQL if the build has one, or else an SQLite file. */
final class SharedDatabase implements AutoCloseable {
    private static final String POSTGRES = System.getenv("DOMAINBUS_POSTGRES_URL");

    private final String schema = "console_" + UUID.randomUUID().toString().replace("-", "");
    private final HikariDataSource pool = new HikariDataSource();

    SharedDatabase(Path folder) throws SQLException {
        pool.setMinimumIdle(0);
        if (POSTGRES != null) {
            pool.setJdbcUrl(POSTGRES + "&currentSchema=" + schema);
            execute("CREATE SCHEMA " + schema);
        } else {
            pool.setJdbcUrl("jdbc:sqlite:" + folder.resolve("shop.db")
                    + "?journal_mode=WAL&synchronous=NORMAL&busy_timeout=30000");
        }
    }

    JdbcStores stores() {
        return JdbcStores.builder(pool)
                .codec(JacksonEventCodec.of(Shop.Placed.class))
                .build();
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        try (pool) {
            if (POSTGRES != null) {
                execute("DROP SCHEMA " + schema + " CASCADE");
            }
        }
    }
}
