package io.domainbus.kafka;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.EventCodec;
import io.domainbus.jdbc.JdbcStores;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** One instance's connections to the SQLite file that a service's instances share. */
final class Database implements AutoCloseable {
    final HikariDataSource pool;

    Database(Path folder) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl("jdbc:sqlite:" + folder.resolve("service.db")
                + "?journal_mode=WAL&synchronous=NORMAL&busy_timeout=60000");
        config.setMinimumIdle(1);
        pool = new HikariDataSource(config);
    }

    JdbcStores stores(EventCodec codec) {
        return JdbcStores.builder(pool).codec(codec).build();
    }

    Connection connect() throws SQLException {
        return pool.getConnection();
    }

    @Override
    public void close() {
        pool.close();
    }
}
