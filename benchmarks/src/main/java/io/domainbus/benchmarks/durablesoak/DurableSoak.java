package io.domainbus.benchmarks.durablesoak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import io.domainbus.benchmarks.durablesoak.audit.Audit;
import io.domainbus.benchmarks.durablesoak.servers.H2;
import io.domainbus.benchmarks.durablesoak.servers.MariaDb;
import io.domainbus.benchmarks.durablesoak.servers.Postgres;
import io.domainbus.benchmarks.durablesoak.servers.Proxy;
import io.domainbus.benchmarks.durablesoak.servers.Server;
import io.domainbus.benchmarks.durablesoak.servers.Sqlite;
import io.domainbus.benchmarks.durablesoak.service.Books;
import io.domainbus.benchmarks.durablesoak.service.Service;
import io.domainbus.jdbc.JdbcStores;
import io.domainbus.localkafka.LocalKafka;
import io.domainbus.support.Checks;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Sets up the servers and the service for a {@link Run}, and removes them. The logs of a run that fails are kept. */
@Command(
        name = "durable-soak",
        description =
                "Runs three processes on a throw-away database under kills, deploys and outages; fails if an event"
                        + " is lost, reordered or applied twice, or if heap, threads or tables grow.")
public final class DurableSoak implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Option(names = "--store", description = "One of ${COMPLETION-CANDIDATES}. Default: POSTGRESQL.")
    Store store = Store.POSTGRESQL;

    @Option(names = "--kafka", description = "Send the events through a broker.")
    boolean withKafka;

    @Option(names = "--seconds", paramLabel = "N", description = "How long to write. Default: 180.")
    int seconds = 180;

    @Option(
            names = "--faults",
            split = ",",
            paramLabel = "FAULT=N",
            description = "How many of KILL, DEPLOY, FREEZE, SILENCE, RESTART, FAIL_OVER and BROKER_RESTART. Default: a"
                    + " kill for every 18 s, and one of each other that the store allows for every 3 minutes.")
    Map<Fault, Integer> faults = new EnumMap<>(Fault.class);

    @Option(names = "--rate", paramLabel = "N", description = "Transactions a second in each process. Default: 5.")
    int rate = 5;

    @Option(names = "--seed", paramLabel = "N", description = "Chooses the writes and the faults. Default: a new one.")
    long seed = new Random().nextInt(Integer.MAX_VALUE);

    @Option(
            names = "--postgres",
            paramLabel = "FOLDER",
            defaultValue = "${env:DOMAINBUS_POSTGRES_BIN}",
            description = "Where initdb and pg_ctl are. Default: DOMAINBUS_POSTGRES_BIN.")
    @Nullable
    Path postgres;

    public DurableSoak() {}

    @Override
    public Integer call() throws Exception {
        Checks.atLeast(1, seconds, "--seconds");
        Checks.atLeast(1, rate, "--rate");
        if (store == Store.POSTGRESQL && (postgres == null || !Files.exists(postgres.resolve("initdb")))) {
            throw new IllegalArgumentException(
                    "Name the folder that has initdb with --postgres or DOMAINBUS_POSTGRES_BIN");
        }
        Random random = new Random(seed);
        List<Fault> plan = plan(random);
        Path folder = Files.createTempDirectory("durable-soak");
        Report report = new Report();
        report.say(
                "Soaking " + store + " for " + seconds + " s with seed " + seed + " and " + faults + " in " + folder);
        CompletableFuture<Void> cleanedUp = interruptOnExit();
        try {
            soak(plan, random, folder, report);
        } finally {
            cleanedUp.complete(null);
        }
        if (report.violations() > 0) {
            report.say("FAILED with " + report.violations() + " violations. The logs are in " + folder);
            return 1;
        }
        FileSystemUtils.deleteRecursively(folder);
        report.say("Passed");
        return 0;
    }

    /** Has Ctrl-C end the run and wait for the returned future, so that no server is left behind. */
    private static CompletableFuture<Void> interruptOnExit() {
        Thread running = Thread.currentThread();
        CompletableFuture<Void> cleanedUp = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!cleanedUp.isDone()) {
                running.interrupt();
                cleanedUp.join();
            }
        }));
        return cleanedUp;
    }

    private List<Fault> plan(Random random) {
        if (faults.isEmpty()) {
            store.faults(withKafka)
                    .forEach(fault -> faults.put(fault, Math.max(1, seconds / (fault == Fault.KILL ? 18 : 180))));
        }
        List<Fault> plan = new ArrayList<>();
        faults.forEach((fault, times) -> {
            if (!store.faults(withKafka).contains(fault)) {
                throw new IllegalArgumentException(fault + " is not among this set-up's " + store.faults(withKafka));
            }
            plan.addAll(Collections.nCopies(Checks.atLeast(0, times, fault.name()), fault));
        });
        Collections.shuffle(plan, random);
        return plan;
    }

    private void soak(List<Fault> plan, Random random, Path folder, Report report) throws Exception {
        try (Server server = startServer(folder);
                LocalKafka kafka = withKafka ? LocalKafka.start(Map.of()) : null;
                Proxy proxy = new Proxy(server);
                HikariDataSource pool = Books.pool(proxy.url(), 2);
                PrintStream trace =
                        new PrintStream(folder.resolve("journal.log").toFile(), UTF_8);
                Fleet fleet = new Fleet(launcher(kafka, random, folder), random)) {
            if (kafka != null) {
                kafka.createTopic(Service.TOPIC, 2 * Fleet.SIZE, Map.of());
            }
            Books.create(new JdbcTemplate(pool), server.serialKey());
            JdbcStores stores = Books.stores(pool);
            Audit audit = new Audit(stores, trace::println, report::violation);
            fleet.start(server);
            new Run(server, kafka, fleet, audit, new Operator(stores, audit, fleet, report), report)
                    .go(plan, Duration.ofSeconds(seconds), PATIENCE);
        }
    }

    private Fleet.Launcher launcher(@Nullable LocalKafka kafka, Random random, Path folder) {
        String brokers = kafka == null ? "" : kafka.servers();
        return (url, release) ->
                new Instance(new Service(url, brokers, release, rate, random.nextLong()), folder, PATIENCE);
    }

    private Server startServer(Path folder) throws IOException, InterruptedException, SQLException {
        return switch (store) {
            case POSTGRESQL -> new Postgres(requireNonNull(postgres));
            case MARIADB -> new MariaDb();
            case SQLITE -> new Sqlite(folder);
            case H2 -> new H2();
        };
    }
}
