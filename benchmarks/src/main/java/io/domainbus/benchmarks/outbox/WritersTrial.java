package io.domainbus.benchmarks.outbox;

import io.domainbus.benchmarks.harness.Scratch;
import io.domainbus.benchmarks.harness.Trial;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Four writers place orders. A lap is one order of each, and a round ends when every listener has every event. */
final class WritersTrial implements Trial {
    private static final int WRITERS = 4;

    private final Scratch database;
    private final Shop shop;
    private final List<Receipts> listeners;
    private final int lines;
    private final ExecutorService writers = Executors.newFixedThreadPool(WRITERS);

    WritersTrial(Scratch database, Shop shop, List<Receipts> listeners, int lines) throws SQLException {
        this.database = database;
        this.shop = shop;
        this.listeners = listeners;
        this.lines = lines;
        database.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, state TEXT)");
    }

    /** Runs rounds of about a second, for a contender that needs more warm-up than the others. */
    WritersTrial warmedUpFor(Duration time) throws Exception {
        int laps = 1_000 / lines / listeners.size();
        for (long start = System.nanoTime(); System.nanoTime() - start < time.toNanos(); verify()) {
            prepare(laps);
            run(laps);
        }
        return this;
    }

    @Override
    public void prepare(int laps) throws SQLException {
        database.execute("TRUNCATE orders, " + shop.outboxTable());
        listeners.forEach(listener -> listener.expect(laps * WRITERS));
    }

    @Override
    public long run(int laps) throws Exception {
        int orders = laps * WRITERS;
        AtomicInteger next = new AtomicInteger();
        Callable<Boolean> writer = () -> {
            for (int order = next.getAndIncrement(); order < orders; order = next.getAndIncrement()) {
                shop.place(order, LineAdded.ofOrder(order, lines));
            }
            return true;
        };
        for (Future<Boolean> done : writers.invokeAll(Collections.nCopies(WRITERS, writer))) {
            done.get();
        }
        for (Receipts listener : listeners) {
            listener.await();
        }
        return (long) orders * lines;
    }

    @Override
    public void verify() throws Exception {
        if (!listeners.isEmpty()) {
            database.awaitNone(shop.outboxTable());
        }
        listeners.forEach(Receipts::verify);
    }

    @Override
    public void close() {
        writers.shutdown();
        shop.close();
        database.close();
    }
}
