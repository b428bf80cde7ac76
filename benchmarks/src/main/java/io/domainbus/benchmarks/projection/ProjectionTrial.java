package io.domainbus.benchmarks.projection;

import com.google.common.collect.Lists;
import io.domainbus.EventMetadata;
import io.domainbus.benchmarks.harness.Scratch;
import io.domainbus.benchmarks.harness.Trial;
import java.util.List;
import java.util.stream.LongStream;

/** Stores a backlog, and times how it drains from the first tenth on. */
final class ProjectionTrial implements Trial {
    private final Scratch database;
    private final Balances balances;
    private final Projector projector;
    private final int backlog;
    private long stored;
    private long cents;

    ProjectionTrial(Scratch database, Balances balances, Projector projector, int backlog) {
        this.database = database;
        this.balances = balances;
        this.projector = projector;
        this.backlog = backlog;
    }

    @Override
    public void prepare(int laps) throws Exception {
        List<Credited> events = LongStream.range(stored, stored + backlog)
                .mapToObj(ProjectionTrial::event)
                .toList();
        for (List<Credited> some : Lists.partition(events, 1_000)) {
            projector.store(some);
        }
        cents += events.stream().mapToLong(Credited::cents).sum();
        database.execute("VACUUM ANALYZE balances");
        projector.start();
        awaitApplied(stored + backlog / 10);
        stored += backlog;
    }

    @Override
    public long run(int laps) throws InterruptedException {
        long before = balances.applied.get();
        awaitApplied(stored);
        return stored - before;
    }

    @Override
    public void verify() throws Exception {
        projector.stop();
        balances.verify(cents);
    }

    @Override
    public void close() {
        projector.close();
        database.close();
    }

    private void awaitApplied(long count) throws InterruptedException {
        while (balances.applied.get() < count) {
            Thread.sleep(2);
        }
    }

    private static Credited event(long number) {
        int account = (int) (number % Balances.ACCOUNTS);
        return new Credited(
                EventMetadata.of("account-" + account, number / Balances.ACCOUNTS), account, 1 + number % 97);
    }
}
