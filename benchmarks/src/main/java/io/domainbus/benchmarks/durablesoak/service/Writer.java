package io.domainbus.benchmarks.durablesoak.service;

import static java.util.Objects.requireNonNull;

import io.domainbus.EventMetadata;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.jdbc.Tx;
import java.sql.SQLException;
import java.util.Random;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;

/** Each run is a transaction that raises an account's version and publishes that, up to three times. Some roll back. */
record Writer(JdbcStores stores, int release, Random random) implements Runnable {
    @Override
    public void run() {
        try {
            stores.useTransaction(this::post);
        } catch (RuntimeException failure) {
            LoggerFactory.getLogger(Writer.class).debug("A transaction has failed", failure);
        }
    }

    private void post(Tx tx) throws SQLException {
        JdbcTemplate sql = Books.on(tx.connection());
        String account = Books.account(random.nextInt(Books.ACCOUNTS));
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            sql.update("UPDATE accounts SET version = version + 1 WHERE account = ?", account);
            tx.publish(requireNonNull(sql.queryForObject(
                    "SELECT version, newest_release FROM accounts WHERE account = ?",
                    (row, unused) -> new Posted(EventMetadata.of(account, row.getLong(1)), row.getInt(2)),
                    account)));
            sql.update(
                    "UPDATE accounts SET newest_release = ? WHERE account = ? AND newest_release < ?",
                    release,
                    account,
                    release);
        }
        if (random.nextInt(20) == 0) {
            throw new IllegalStateException("Rolled back on purpose");
        }
    }
}
