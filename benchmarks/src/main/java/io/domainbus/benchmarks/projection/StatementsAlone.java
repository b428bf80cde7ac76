package io.domainbus.benchmarks.projection;

import com.google.common.collect.Lists;
import io.domainbus.benchmarks.harness.Scratch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;

/** The floor: each worker runs its accounts' statements from memory, and commits after so many. */
final class StatementsAlone implements Projector {
    private final Scratch database;
    private final Balances balances;
    private final int perCommit;
    private final ExecutorService workers = Executors.newFixedThreadPool(WORKERS);
    private final List<Credited> backlog = new ArrayList<>();
    private final List<Future<?>> running = new ArrayList<>();

    StatementsAlone(Scratch database, Balances balances, int perCommit) {
        this.database = database;
        this.balances = balances;
        this.perCommit = perCommit;
    }

    @Override
    public void store(List<Credited> events) {
        backlog.addAll(events);
    }

    @Override
    public void start() {
        backlog.stream()
                .collect(Collectors.groupingBy(event -> event.account() % WORKERS))
                .values()
                .forEach(share -> running.add(workers.submit(() -> apply(share))));
        backlog.clear();
    }

    @Override
    public void stop() throws InterruptedException, ExecutionException {
        for (Future<?> worker : running) {
            worker.get();
        }
        running.clear();
    }

    private int apply(List<Credited> share) throws SQLException {
        try (Connection connection = database.pool.getConnection()) {
            connection.setAutoCommit(false);
            for (List<Credited> batch : Lists.partition(share, perCommit)) {
                for (Credited event : batch) {
                    balances.apply(connection, event);
                }
                connection.commit();
            }
        }
        return share.size();
    }
}
