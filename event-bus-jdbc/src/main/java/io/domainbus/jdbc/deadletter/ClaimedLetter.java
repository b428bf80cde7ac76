package io.domainbus.jdbc.deadletter;

import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Grant;
import io.domainbus.jdbc.tx.Sql;
import java.sql.SQLException;
import java.util.UUID;

/** A letter is claimed after those before it have been handled, so a database that has the claim has their effects too. */
record ClaimedLetter(Database database, String subscriptionKey, UUID eventId) implements Grant {
    @Override
    public void requireSameHistory(Sql sql, long unused) throws SQLException {
        String claimed =
                "SELECT 1 FROM {prefix}dead_letters WHERE subscription_key = ? AND event_id = ? AND claimed_until > 0";
        if (!sql.exists(claimed, subscriptionKey, eventId)) {
            throw database.failure(
                    "The letter is no longer claimed: it was removed, or the database has gone back", null);
        }
    }
}
