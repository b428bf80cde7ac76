package io.domainbus.benchmarks.outbox;

import io.domainbus.EventHandler;
import io.domainbus.benchmarks.harness.Comparison;
import io.domainbus.benchmarks.harness.Contender;
import io.domainbus.benchmarks.harness.Metric;
import io.domainbus.benchmarks.harness.Pace;
import io.domainbus.benchmarks.harness.Scratch;
import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.benchmarks.harness.Workload;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The outbox beside its peers, which store a row for each listener where Domainbus stores one for each event. */
@Command(name = "outbox", description = "Times the outbox: under load beside its peers, when idle, and with a backlog.")
public final class OutboxComparison extends Comparison {
    private static final Pace LOAD = new Pace(Duration.ofSeconds(15), Duration.ofMillis(1_500), 5);
    private static final Pace IDLE = new Pace(Duration.ofSeconds(1), Duration.ofSeconds(2), 1);
    private static final Pace BACKLOG = new Pace(Duration.ZERO, Duration.ofSeconds(1), 1);

    @Option(
            names = "--url",
            defaultValue = "${env:DOMAINBUS_POSTGRES_URL}",
            description = "The JDBC URL of a PostgreSQL server to create a schema on. Default: DOMAINBUS_POSTGRES_URL.")
    private @Nullable String url;

    @Option(names = "--peer-warm-up", paramLabel = "SECONDS", description = "Added to the peers' warm-up. Default: 45.")
    private int peerWarmUp = 45;

    @Option(
            names = "--peer-threads",
            paramLabel = "N",
            description = "Threads that run a peer's listeners; with 0 the writers do. Default: 10.")
    private int peerThreads = 10;

    @Override
    protected List<Workload> workloads() {
        List<Workload> all = new ArrayList<>(List.of(
                load("one-event", "Outbox: 1 event a transaction, 1 listener", 1, 1),
                load("ten-events", "Outbox: 10 events a transaction, 1 listener", 10, 1),
                load("three-listeners", "Outbox: 1 event a transaction, 3 listeners", 1, 3),
                Workload.of(
                                "twenty-subscriptions",
                                "Outbox: 1 event a transaction, 20 subscriptions",
                                Contender.domainbus(() -> domainbus(1, 20)),
                                Contender.floor("One subscription", () -> domainbus(1, 1)))
                        .at(LOAD)));
        all.addAll(withoutPeers("PostgreSQL", this::postgres));
        all.addAll(withoutPeers("SQLite", Scratch::new));
        return all;
    }

    private Workload load(String name, String title, int lines, int listeners) {
        return Workload.of(
                        name,
                        title,
                        Contender.domainbus(() -> domainbus(lines, listeners)),
                        Contender.floor("No relay", () -> domainbus(lines, 0)),
                        Contender.peer("gruelbox", () -> peer(GruelboxShop::new, lines, listeners)),
                        Contender.peer("Spring Modulith", () -> peer(ModulithShop::new, lines, listeners)))
                .at(LOAD);
    }

    private static List<Workload> withoutPeers(String product, Callable<Scratch> database) {
        String suffix = "-" + product.toLowerCase(Locale.ROOT);
        return List.of(
                Workload.of(
                                "latency" + suffix,
                                "Commit to handler on " + product,
                                Contender.domainbus(() -> new CommitLatencyTrial(database.call())))
                        .judgedBy(Metric.LATENCY)
                        .at(IDLE),
                Workload.of(
                                "backlog-100k" + suffix,
                                "A backlog of 100,000 on " + product,
                                Contender.domainbus(() -> new BacklogTrial(database.call(), 100_000)))
                        .at(BACKLOG),
                Workload.of(
                                "backlog-1m" + suffix,
                                "A backlog of 1,000,000 on " + product,
                                Contender.domainbus(() -> new BacklogTrial(database.call(), 1_000_000)))
                        .at(BACKLOG));
    }

    private Trial domainbus(int lines, int listenerCount) throws SQLException {
        Scratch database = postgres();
        List<Receipts> listeners = receipts(listenerCount, lines, true);
        DomainbusShop shop = new DomainbusShop(
                database,
                listeners.stream()
                        .<EventHandler<LineAdded>>map(each -> each::accept)
                        .toList());
        return new WritersTrial(database, listeners.isEmpty() ? shop : shop.startRelay(), listeners, lines);
    }

    private Trial peer(Peer peer, int lines, int listenerCount) throws Exception {
        Scratch database = postgres();
        List<Receipts> listeners = receipts(listenerCount, lines, false);
        Executor executor = peerThreads == 0 ? Runnable::run : Executors.newFixedThreadPool(peerThreads);
        return new WritersTrial(database, peer.open(database, listeners, executor), listeners, lines)
                .warmedUpFor(Duration.ofSeconds(peerWarmUp));
    }

    private Scratch postgres() throws SQLException {
        return Scratch.onPostgres(url);
    }

    private static List<Receipts> receipts(int count, int lines, boolean ordered) {
        return Stream.generate(() -> new Receipts(lines, ordered)).limit(count).toList();
    }

    private interface Peer {
        Shop open(Scratch database, List<Receipts> listeners, Executor executor);
    }
}
