package io.domainbus.benchmarks.outbox;

import io.domainbus.benchmarks.harness.Scratch;
import io.domainbus.benchmarks.harness.Trial;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Fills the outbox while no relay runs, then times a relay from its start until all its progress is saved. */
final class BacklogTrial implements Trial {
    private static final int LINES = 10;
    private static final int ORDERS_PER_TRANSACTION = 100;
    private static final int WARM_UP_ORDERS = 30_000;

    private final Scratch database;
    private final Receipts listener = new Receipts(LINES, true);
    private final DomainbusShop shop;
    private final int measuredOrders;
    private int orders;

    BacklogTrial(Scratch database, int events) {
        this.database = database;
        this.shop = new DomainbusShop(database, List.of(listener::accept));
        this.measuredOrders = events / LINES;
    }

    /** The first round is the warm-up, and has the same size whatever the backlog. */
    @Override
    public void prepare(int laps) {
        orders = orders == 0 ? WARM_UP_ORDERS : measuredOrders;
        listener.expect(orders);
        IntStream.range(0, orders / ORDERS_PER_TRANSACTION).parallel().forEach(this::commitBatch);
    }

    @Override
    public long run(int laps) throws InterruptedException {
        shop.startRelay();
        listener.await();
        shop.drain();
        shop.stopRelay();
        return (long) orders * LINES;
    }

    @Override
    public void verify() throws Exception {
        database.awaitNone(shop.outboxTable());
        listener.verify();
    }

    @Override
    public Map<String, Double> figures() {
        return Map.of("heap limit MB", Runtime.getRuntime().maxMemory() / 1048576.0);
    }

    @Override
    public void close() {
        shop.close();
        database.close();
    }

    private void commitBatch(int batch) {
        List<LineAdded> events = IntStream.range(0, ORDERS_PER_TRANSACTION)
                .mapToObj(i -> LineAdded.ofOrder(batch * ORDERS_PER_TRANSACTION + i, LINES))
                .flatMap(List::stream)
                .toList();
        shop.stores.useTransaction(tx -> tx.publishAll(events));
    }
}
