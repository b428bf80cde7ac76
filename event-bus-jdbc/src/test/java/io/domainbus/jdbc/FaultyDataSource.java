package io.domainbus.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** One instance's way to a real database, which the test can cut or make hang. */
final class FaultyDataSource extends DelegatingDataSource implements AutoCloseable {
    final AtomicInteger refusals = new AtomicInteger();
    private volatile boolean down;
    private volatile CompletableFuture<Void> thawed = CompletableFuture.completedFuture(null);

    FaultyDataSource(DataSource real) {
        super(real);
    }

    void cut() {
        down = true;
    }

    void freeze() {
        thawed = new CompletableFuture<>();
    }

    void mend() {
        down = false;
        thawed.complete(null);
    }

    @Override
    public Connection getConnection() throws SQLException {
        thawed.join();
        if (down) {
            refusals.incrementAndGet();
            throw new SQLTransientConnectionException("Connection refused");
        }
        return super.getConnection();
    }

    @Override
    public void close() {
        mend();
    }
}
