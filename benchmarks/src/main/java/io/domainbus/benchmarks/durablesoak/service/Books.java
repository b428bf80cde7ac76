package io.domainbus.benchmarks.durablesoak.service;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.EventCodec;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.JdbcStores;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The service's database. What it has committed and what it has handled are both there, so they go back together. */
public final class Books {
    /** Short enough for the marks to level off within a long run. */
    public static final Duration MARK_RETENTION = Duration.ofMinutes(5);

    static final int ACCOUNTS = 50;
    static final EventCodec CODEC = JacksonEventCodec.of(Posted.class);

    private static final Duration LOG_RETENTION = Duration.ofSeconds(20);
    private static final int SILENCE_MILLIS = 20_000;

    private Books() {}

    public static HikariDataSource pool(String url, int size) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(size);
        pool.setMinimumIdle(1);
        return pool;
    }

    /** Apart from the two retentions, the settings are the defaults. */
    public static JdbcStores stores(DataSource pool) {
        return JdbcStores.builder(pool)
                .codec(CODEC)
                .retention(LOG_RETENTION)
                .processedRetention(MARK_RETENTION)
                .build();
    }

    /** The second argument is the database's type for a primary key that counts up. */
    public static void create(JdbcTemplate sql, String serialKey) {
        sql.execute("CREATE TABLE accounts (account VARCHAR(20) PRIMARY KEY, version BIGINT, newest_release INT)");
        sql.execute("CREATE TABLE journal (id " + serialKey + ", subscriber VARCHAR(20), account VARCHAR(20),"
                + " version BIGINT, prior_release INT, written BIGINT, started BIGINT, process BIGINT)");
        for (int number = 0; number < ACCOUNTS; number++) {
            sql.update("INSERT INTO accounts VALUES (?, 0, 0)", account(number));
        }
    }

    static String account(int number) {
        return "account-" + number;
    }

    /** Runs statements on a connection, and gives up on a server that stays silent. */
    public static JdbcTemplate on(Connection connection) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
        return new JdbcTemplate(new SingleConnectionDataSource(connection, true));
    }
}
