package io.domainbus.benchmarks.kafka;

import io.domainbus.benchmarks.harness.Comparison;
import io.domainbus.benchmarks.harness.Contender;
import io.domainbus.benchmarks.harness.Pace;
import io.domainbus.benchmarks.harness.Workload;
import io.domainbus.localkafka.LocalKafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The broker runs in the JVM that starts the measured ones, so its work competes for the cores but is not counted. */
@Command(name = "kafka", description = "Reads and writes one partition, beside the plain Kafka clients.")
public final class KafkaComparison extends Comparison {
    private static final String SERVERS = "--servers";
    private static final Topic MANY = new Topic("many", 150_000, 10_000);
    private static final Topic FEW = new Topic("few", 150_000, 10);
    private static final Topic ONE = new Topic("one", 150_000, 1);
    private static final Topic LONG = new Topic("long", 40_000, 1_000);
    /** The plain loop would take most of a minute over the long one, at the same rate. */
    private static final Topic SHORT = new Topic("short", 500, 500);

    private static final Pace PACE = new Pace(Duration.ofSeconds(10), Duration.ofMillis(300), 3);
    private static final Pace BLOCKING_PACE = new Pace(Duration.ofSeconds(2), Duration.ofMillis(300), 3);

    @Option(names = SERVERS, hidden = true)
    private String servers = "";

    @Override
    protected List<Workload> workloads() {
        return List.of(
                reading("read", "Trivial handler, 10,000 aggregates", MANY),
                reading("read-few", "Trivial handler, 10 aggregates", FEW),
                reading("read-one", "Trivial handler, one aggregate", ONE),
                Workload.of(
                                "read-blocking",
                                "Handler blocks 1 ms, concurrency 64",
                                Contender.domainbus(() -> new ReadTrial(LONG, true, new FeedReader(servers, 64))),
                                Contender.peer("Poll loop", () -> new ReadTrial(SHORT, true, new PollLoop(servers))))
                        .at(BLOCKING_PACE),
                writing("write", "Calls of 1,000 events of as many aggregates", 1_000),
                writing("write-one", "Calls of 1,000 events of one aggregate", 1));
    }

    @Override
    protected Fixture startFixture() throws Exception {
        LocalKafka broker = LocalKafka.start(Map.of());
        for (Topic topic : List.of(MANY, FEW, ONE, LONG, SHORT)) {
            topic.fill(broker);
        }
        return new Fixture(List.of(SERVERS, broker.servers()), broker);
    }

    private Workload reading(String name, String title, Topic topic) {
        return Workload.of(
                        name,
                        title,
                        Contender.domainbus(() -> new ReadTrial(topic, false, new FeedReader(servers, 1))),
                        Contender.peer("Poll loop", () -> new ReadTrial(topic, false, new PollLoop(servers))))
                .at(PACE);
    }

    private Workload writing(String name, String title, int aggregates) {
        return Workload.of(
                        name,
                        title,
                        Contender.domainbus(() -> WriteTrial.publisher(servers, aggregates)),
                        Contender.floor("Plain producer", () -> WriteTrial.plainProducer(servers, aggregates)))
                .at(BLOCKING_PACE);
    }
}
