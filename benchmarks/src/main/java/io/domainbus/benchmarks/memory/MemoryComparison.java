package io.domainbus.benchmarks.memory;

import static io.domainbus.benchmarks.harness.Contender.domainbus;
import static io.domainbus.benchmarks.harness.Contender.floor;
import static io.domainbus.benchmarks.harness.Contender.onJdk;
import static io.domainbus.benchmarks.harness.Contender.peer;
import static io.domainbus.benchmarks.memory.InlinePipes.unalike;

import io.domainbus.benchmarks.harness.Comparison;
import io.domainbus.benchmarks.harness.Metric;
import io.domainbus.benchmarks.harness.Pace;
import io.domainbus.benchmarks.harness.Script;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Workload;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine.Command;

/** The headline workloads. */
@Command(name = "memory", description = "Hand-off, batches, fan-out, inline, blocking handlers and latency.")
public final class MemoryComparison extends Comparison {
    private static final Duration USUAL_WORK = Duration.ofMillis(1);
    private static final Duration SLOW_WORK = Duration.ofMillis(10);

    public MemoryComparison() {}

    @Override
    protected List<Workload> workloads() {
        Supplier<Script> uniform = () -> Script.uniform(30_000, 10_000);
        return List.of(
                handOff(),
                fourPublishers(),
                batches(),
                fanOut(),
                inline(),
                blocking("uniform", "uniform keys", uniform, tick -> USUAL_WORK),
                blocking("skewed", "skewed keys", () -> Script.skewed(4_000, 10_000), tick -> USUAL_WORK),
                blocking(
                        "slow",
                        "1% of keys 10 ms",
                        uniform,
                        tick -> tick.aggregate() % 100 == 0 ? SLOW_WORK : USUAL_WORK),
                latency());
    }

    private static Workload handOff() {
        Shape shape = Shape.HAND_OFF;
        return Workload.of(
                "hand-off",
                "Hand-off, 1 publisher",
                domainbus(shape.through(BusPipe::queued)),
                onJdk(shape.through(BusPipe::onJdk)),
                peer("SubmissionPublisher", shape.through(FlowPipe::open)),
                peer("Disruptor, yielding", shape.through(DisruptorPipe::yielding)),
                peer("Disruptor, defaults", shape.through(DisruptorPipe::defaults)),
                peer("Reactor", shape.through(ReactorPipe::open)),
                peer("Guava", shape.through(GuavaPipes::queued)),
                peer("Vert.x event bus", shape.through(VertxPipe::open)),
                peer("Axon", shape.through(AxonPipe::queued)));
    }

    private static Workload fourPublishers() {
        Shape shape = Shape.HAND_OFF.publishers(4);
        return Workload.of(
                "hand-off-4",
                "Hand-off, 4 publishers",
                domainbus(shape.through(BusPipe::queued)),
                onJdk(shape.through(BusPipe::onJdk)),
                peer("SubmissionPublisher", shape.through(FlowPipe::open)),
                peer("Disruptor, yielding", shape.through(DisruptorPipe::yielding)),
                peer("Disruptor, defaults", shape.through(DisruptorPipe::defaults)));
    }

    private static Workload batches() {
        Shape shape = Shape.HAND_OFF.batch(100);
        return Workload.of(
                "batches",
                "Batches of 100",
                domainbus(shape.through(BusPipe::queued)),
                onJdk(shape.through(BusPipe::onJdk)),
                peer("Disruptor, yielding", shape.through(DisruptorPipe::yielding)),
                peer("Disruptor, defaults", shape.through(DisruptorPipe::defaults)),
                peer("SubmissionPublisher", shape.through(FlowPipe::open)),
                peer("Axon", shape.through(AxonPipe::queued)));
    }

    private static Workload fanOut() {
        Shape shape = Shape.HAND_OFF.subscribers(3);
        return Workload.of(
                "fan-out",
                "Fan-out to 3 subscribers",
                domainbus(shape.through(BusPipe::queued)),
                onJdk(shape.through(BusPipe::onJdk)),
                peer("SubmissionPublisher", shape.through(FlowPipe::open)),
                peer("Disruptor, yielding", shape.through(DisruptorPipe::yielding)),
                peer("Disruptor, sleeping", shape.through(DisruptorPipe::sleeping)),
                peer("Guava", shape.through(GuavaPipes::queued)));
    }

    private static Workload inline() {
        Shape shape = Shape.of(EightTypes::script).subscribers(3);
        return Workload.of(
                        "inline",
                        "Inline, 8 types with 3 handlers each",
                        domainbus(shape.through(unalike(InlinePipes::domainbus))),
                        onJdk(shape.through(unalike(InlinePipes::onJdk))),
                        floor("Direct calls", shape.through(unalike(InlinePipes::direct))),
                        peer("greenrobot", shape.through(unalike(InlinePipes::greenrobot))),
                        peer("Spring", shape.through(unalike(InlinePipes::spring))),
                        peer("MBassador", shape.through(unalike(InlinePipes::mbassador))),
                        peer("Guava", shape.through(unalike(InlinePipes::guava))),
                        peer("Axon", shape.through(unalike(AxonPipe::inline))))
                .judgedBy(Metric.OVERHEAD)
                .at(new Pace(Duration.ofSeconds(1), Duration.ofMillis(100), 5));
    }

    private static Workload blocking(String name, String keys, Supplier<Script> events, Function<Tick, Duration> work) {
        Shape shape = Shape.of(events).concurrency(64);
        return Workload.of(
                        "blocking-" + name,
                        "Handlers block 1 ms, 64 at once, " + keys,
                        domainbus(() -> new BlockingTrial(shape, work, BusPipe::queued)),
                        onJdk(() -> new BlockingTrial(shape, work, BusPipe::onJdk)),
                        peer("Axon", () -> new BlockingTrial(shape, work, AxonPipe::queued)),
                        peer("Striped executors", () -> new BlockingTrial(shape, work, StripedPipe::open)))
                .at(new Pace(Duration.ofMillis(900), Duration.ofMillis(400), 3));
    }

    private static Workload latency() {
        Shape shape = Shape.of(() -> Script.uniform(2_000, 500));
        return Workload.of(
                        "latency",
                        "Median latency at 10,000 events/s",
                        domainbus(() -> new LatencyTrial(shape, BusPipe::queued)),
                        onJdk(() -> new LatencyTrial(shape, BusPipe::onJdk)),
                        peer("Disruptor, blocking", () -> new LatencyTrial(shape, DisruptorPipe::blocking)),
                        peer("SubmissionPublisher", () -> new LatencyTrial(shape, FlowPipe::open)),
                        peer("Vert.x event bus", () -> new LatencyTrial(shape, VertxPipe::open)))
                .judgedBy(Metric.LATENCY);
    }
}
