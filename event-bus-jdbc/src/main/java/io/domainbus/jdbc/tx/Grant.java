package io.domainbus.jdbc.tx;

import io.domainbus.spi.Tenure;
import java.sql.SQLException;

/** A tenure that one database has granted, and that only this one can check. */
public interface Grant extends Tenure {
    Database database();

    /**
     * Throws if the database may have gone back since. What the aggregate's earlier events did may then be undone, so a later
     * one must not take effect.
     *
     * @param incarnation the database's, as the open transaction has read it
     */
    void requireSameHistory(Sql sql, long incarnation) throws SQLException;
}
