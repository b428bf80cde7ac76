package io.domainbus.benchmarks.projection;

import io.domainbus.benchmarks.harness.Comparison;
import io.domainbus.benchmarks.harness.Contender;
import io.domainbus.benchmarks.harness.Pace;
import io.domainbus.benchmarks.harness.Scratch;
import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.benchmarks.harness.Workload;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A stored backlog over 1,000 accounts, drained by four workers into a table of balances. */
@Command(name = "projection", description = "Times a projection into PostgreSQL beside Axon.")
public final class ProjectionComparison extends Comparison {
    private static final Pace PACE = new Pace(Duration.ofSeconds(10), Duration.ZERO, 3);

    @Option(
            names = "--url",
            defaultValue = "${env:DOMAINBUS_POSTGRES_URL}",
            description = "The JDBC URL of a PostgreSQL server to create a schema on. Default: DOMAINBUS_POSTGRES_URL.")
    private @Nullable String url;

    @Option(names = "--backlog", paramLabel = "EVENTS", description = "The events of a round. Default: 30,000.")
    private int backlog = 30_000;

    @Override
    protected List<Workload> workloads() {
        return List.of(
                Workload.of(
                                "batches",
                                "Projection, 100 events a transaction",
                                Contender.domainbus(trial(DomainbusProjector::inBatches)),
                                new Contender(
                                        "As JDBC batches",
                                        Contender.Role.VARIANT,
                                        trial(DomainbusProjector::inJdbcBatches)),
                                axon(100),
                                floor(100))
                        .at(PACE),
                Workload.of(
                                "one-by-one",
                                "Projection, 1 event a transaction",
                                Contender.domainbus(trial(DomainbusProjector::oneByOne)),
                                axon(1),
                                floor(1))
                        .at(PACE));
    }

    private Contender axon(int batchSize) {
        return Contender.peer("Axon", trial((database, balances) -> new AxonProjector(database, balances, batchSize)));
    }

    private Contender floor(int perCommit) {
        return Contender.floor(
                "The statements alone",
                trial((database, balances) -> new StatementsAlone(database, balances, perCommit)));
    }

    private Callable<Trial> trial(BiFunction<Scratch, Balances, Projector> projector) {
        return () -> {
            Scratch database = Scratch.onPostgres(url);
            Balances balances = new Balances(database);
            return new ProjectionTrial(database, balances, projector.apply(database, balances), backlog);
        };
    }
}
