package io.domainbus.jdbc.log;

import io.domainbus.jdbc.tx.Database;
import io.domainbus.jdbc.tx.Grant;
import io.domainbus.jdbc.tx.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** One holding of a subscription, as a condition on writes. It ends with a takeover, and when the database goes back. */
public record Fence(Database database, String nameKey, long tenure, Supplier<Log.Anchor> anchor) implements Grant {
    /** For a statement on the head row. A takeover waits for that to commit, so the next holder sees what it has written. */
    public static final String HOLDS = Log.ANCHOR_HOLDS
            + " AND EXISTS (SELECT 1 FROM {prefix}subscriptions WHERE name_key = ? AND tenure = ? {keepRow})";

    /** Returns the parameters of {@link #HOLDS}. */
    public List<Object> values() {
        List<Object> values = new ArrayList<>(anchor.get().values());
        Collections.addAll(values, nameKey, tenure);
        return values;
    }

    /** Throws if the holding has ended. */
    public void require(Sql sql) throws SQLException {
        if (!sql.exists("SELECT 1 FROM {prefix}head WHERE " + HOLDS, values().toArray())) {
            throw ended();
        }
    }

    @Override
    public void requireSameHistory(Sql unused, long incarnation) {
        if (incarnation != anchor.get().incarnation()) {
            throw ended();
        }
    }

    private RuntimeException ended() {
        return database.failure(
                "The subscription has moved or the database has gone back, so the event is left to be read again",
                null);
    }
}
