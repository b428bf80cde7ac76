package io.domainbus.benchmarks.outbox;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** An application that saves an order and its events in one transaction, on one contender's outbox. */
interface Shop {
    /** Calls {@link #saveOrder} and publishes the events, in one transaction. */
    void place(int order, List<LineAdded> events) throws Exception;

    /** Names the table whose rows go once their events are delivered. */
    String outboxTable();

    void close();

    static void saveOrder(Connection connection, int order) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO orders VALUES (?, 'placed')")) {
            insert.setInt(1, order);
            insert.executeUpdate();
        }
    }
}
