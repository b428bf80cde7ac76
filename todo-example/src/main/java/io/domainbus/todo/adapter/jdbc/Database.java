package io.domainbus.todo.adapter.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.EventCodec;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.Tx;
import io.domainbus.todo.application.UnavailableException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A connection pool with Domainbus's stores on it, and the little JDBC that the adapters share. */
public final class Database implements AutoCloseable {

    private final HikariDataSource pool;
    private final JdbcStores stores;

    private Database(HikariDataSource pool, JdbcStores stores) {
        this.pool = pool;
        this.stores = stores;
    }

    /** Opens a JDBC URL, or else an SQLite file, and creates the tables that are missing. */
    public static Database open(String location, EventCodec codec) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url(location));
        config.setConnectionTimeout(3_000);
        boolean sqlite = config.getJdbcUrl().startsWith("jdbc:sqlite:");
        if (sqlite) {
            config.addDataSourceProperty("journal_mode", "WAL");
        } else {
            config.addDataSourceProperty("socketTimeout", "30");
        }
        HikariDataSource pool = new HikariDataSource(config);
        try {
            JdbcStores stores = JdbcStores.builder(pool).codec(codec).build();

            Database database = new Database(pool, stores);
            stores.useTransaction(tx -> createTables(tx, sqlite));
            return database;
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    public JdbcStores stores() {
        return stores;
    }

    @Override
    public void close() {
        pool.close();
    }

    <T> List<T> query(String sql, RowReader<T> reader, Object... parameters) {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet row = bind(statement, parameters).executeQuery()) {
            List<T> results = new ArrayList<>();
            while (row.next()) {
                results.add(reader.read(row));
            }
            return results;
        } catch (SQLException e) {
            throw new UnavailableException("The database failed: " + e.getMessage(), e);
        }
    }

    /** Returns how many rows the statement changed. */
    static int update(Tx tx, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = tx.connection().prepareStatement(sql)) {
            return bind(statement, parameters).executeUpdate();
        }
    }

    private static String url(String location) {
        if (!location.startsWith("jdbc:") && !location.contains("://")) {
            return "jdbc:sqlite:" + Path.of(location).toUri();
        }
        try {
            DriverManager.getDriver(location);
            return location;
        } catch (SQLException noDriver) {
            throw new IllegalArgumentException(
                    "A URL must have the form jdbc:postgresql://HOST:PORT/DATABASE?user=NAME");
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, Object... parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    private static void createTables(Tx tx, boolean sqlite) throws IOException, SQLException {
        try (InputStream schema = Database.class.getResourceAsStream("schema.sql");
                Statement statement = tx.connection().createStatement()) {
            if (!sqlite) { // "IF NOT EXISTS" fails there while another instance is creating the same table
                statement.execute("SELECT pg_advisory_xact_lock(hashtext('todo-example schema'))");
            }
            statement.executeUpdate(new String(schema.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }
}
