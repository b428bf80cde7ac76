package io.domainbus.benchmarks.projection;

import io.domainbus.benchmarks.harness.Scratch;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** The table that every contender updates. Each statement must hit one row, so a repeat or a reordering fails the run. */
final class Balances {
    static final int ACCOUNTS = 1_000;

    private static final String UPDATE =
            "UPDATE balances SET cents = cents + ?, version = version + 1 WHERE id = ? AND version = ?";

    final AtomicLong applied = new AtomicLong();

    private final Scratch database;
    private final AtomicLong misses = new AtomicLong();

    Balances(Scratch database) throws SQLException {
        this.database = database;
        database.execute("CREATE TABLE balances (id INTEGER PRIMARY KEY, cents BIGINT, version BIGINT)");
        database.execute("INSERT INTO balances SELECT id, 0, 0 FROM generate_series(0, " + (ACCOUNTS - 1) + ") AS id");
    }

    void apply(Connection connection, Credited event) throws SQLException {
        apply(connection, event.account(), event.cents(), event.aggregateVersion());
    }

    void apply(Connection connection, int account, long cents, long version) throws SQLException {
        try (PreparedStatement update = connection.prepareStatement(UPDATE)) {
            bind(update, account, cents, version);
            count(update.executeUpdate());
        }
    }

    /** Sends the events as one JDBC batch. */
    void applyTogether(Connection connection, List<Credited> events) throws SQLException {
        try (PreparedStatement update = connection.prepareStatement(UPDATE)) {
            for (Credited event : events) {
                bind(update, event.account(), event.cents(), event.aggregateVersion());
                update.addBatch();
            }
            IntStream.of(update.executeBatch()).forEach(this::count);
        }
    }

    void verify(long cents) throws SQLException {
        try (Connection connection = database.pool.getConnection();
                Statement statement = connection.createStatement();
                ResultSet sum = statement.executeQuery("SELECT sum(cents) FROM balances")) {
            if (!sum.next() || sum.getLong(1) != cents || misses.get() > 0) {
                throw new IllegalStateException("Events were lost, repeated or reordered");
            }
        }
    }

    private static void bind(PreparedStatement update, int account, long cents, long version) throws SQLException {
        update.setLong(1, cents);
        update.setInt(2, account);
        update.setLong(3, version);
    }

    private void count(int rows) {
        if (rows != 1) {
            misses.incrementAndGet();
        }
        applied.incrementAndGet();
    }
}
