package io.domainbus.benchmarks.wide;

import static io.domainbus.benchmarks.harness.Contender.domainbus;
import static io.domainbus.benchmarks.harness.Contender.peer;

import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Workload;
import io.domainbus.benchmarks.memory.BusPipe;
import io.domainbus.benchmarks.memory.Pipe;
import io.domainbus.benchmarks.memory.Shape;
import io.domainbus.micrometer.EventBusMetrics;
import io.domainbus.vertx.VertxEventBus;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.MDC;

/** The hand-off as a real service has it: with a filled MDC, a timer for the handler, and an attempt timeout. */
final class AllOn {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private record Carried(Tick tick, Map<String, String> mdc) {}

    private AllOn() {}

    static Workload workload() {
        return Workload.of(
                "all-on",
                "An MDC, meters and an attempt timeout",
                domainbus(Shape.HAND_OFF.through(Handlers.withMdc(AllOn::bus))),
                peer("SubmissionPublisher", Shape.HAND_OFF.through(Handlers.withMdc(AllOn::flow))));
    }

    private static Pipe bus(Shape shape, List<Consumer<Tick>> handlers) {
        BusPipe pipe = BusPipe.subscribed(
                VertxEventBus.create(), BusPipe.options(shape).attemptTimeout(TIMEOUT), handlers);
        new EventBusMetrics(pipe.bus()).bindTo(new SimpleMeterRegistry());
        return pipe;
    }

    /** Its timeout is the cheapest that works: the handler notes when it starts, and a watchdog looks now and then. */
    private static Pipe flow(Shape shape, List<Consumer<Tick>> handlers) {
        Consumer<Tick> handler = handlers.get(0);
        Timer timer = new SimpleMeterRegistry().timer("handler.time");
        AtomicLong startedAt = new AtomicLong();
        ForkJoinPool pool = new ForkJoinPool(1);
        var watchdog = Executors.newScheduledThreadPool(1)
                .scheduleAtFixedRate(
                        () -> {
                            long start = startedAt.get();
                            if (start != 0 && System.nanoTime() - start > TIMEOUT.toNanos()) {
                                pool.shutdownNow();
                            }
                        },
                        250,
                        250,
                        TimeUnit.MILLISECONDS);
        SubmissionPublisher<Carried> publisher = new SubmissionPublisher<>(pool, Shape.BUFFER);
        var unused = publisher
                .consume(carried -> {
                    MDC.setContextMap(carried.mdc);
                    long start = System.nanoTime();
                    startedAt.setRelease(start);
                    try {
                        handler.accept(carried.tick);
                    } finally {
                        startedAt.setRelease(0);
                        timer.record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
                        MDC.clear();
                    }
                })
                .thenRun(() -> watchdog.cancel(false));
        return tick -> publisher.submit(new Carried(tick, MDC.getCopyOfContextMap()));
    }
}
