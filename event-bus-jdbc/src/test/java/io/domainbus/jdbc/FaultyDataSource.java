package io.domainbus.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Collections;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** One instance's way to a real database, which the test can cut or make hang. */
final class FaultyDataSource extends DelegatingDataSource implements AutoCloseable {
    private final Queue<String> refused = new ConcurrentLinkedQueue<>();
    private volatile boolean down;
    private volatile CompletableFuture<Void> thawed = CompletableFuture.completedFuture(null);

    FaultyDataSource(DataSource real) {
        super(real);
    }

    /** Counts the connections that threads of this name have been refused. */
    int refusalsOf(String thread) {
        return Collections.frequency(refused, thread);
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
            refused.add(Thread.currentThread().getName());
            throw new SQLTransientConnectionException("Connection refused");
        }
        return super.getConnection();
    }

    @Override
    public void close() {
        mend();
    }
}
