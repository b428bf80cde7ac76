package io.domainbus.benchmarks.wide;

import static io.domainbus.benchmarks.harness.Contender.domainbus;
import static io.domainbus.benchmarks.harness.Contender.floor;
import static io.domainbus.benchmarks.harness.Contender.peer;
import static io.domainbus.benchmarks.wide.WideComparison.count;

import io.domainbus.AsyncEventHandler;
import io.domainbus.EventBus;
import io.domainbus.ProcessedEventStore;
import io.domainbus.benchmarks.feed.Change;
import io.domainbus.benchmarks.feed.ChangeFeed;
import io.domainbus.benchmarks.harness.Contender;
import io.domainbus.benchmarks.harness.Script;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Workload;
import io.domainbus.benchmarks.memory.BusPipe;
import io.domainbus.benchmarks.memory.Pipe;
import io.domainbus.benchmarks.memory.Shape;
import io.domainbus.benchmarks.memory.StripedPipe;
import io.domainbus.benchmarks.memory.VertxPipe;
import io.domainbus.micrometer.EventBusMetrics;
import io.domainbus.vertx.VertxEventBus;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.MDC;

/** The other kinds of handler, and the options that wrap one. */
final class Handlers {
    private static final Shape HAND_OFF = Shape.HAND_OFF;
    private static final Contender PLAIN = floor("Plain hand-off", HAND_OFF.through(BusPipe::queued));
    private static final CompletionStage<Void> DONE = CompletableFuture.completedStage(null);

    private Handlers() {}

    static Stream<Workload> workloads() {
        return Stream.of(
                async("async-done", "Async handler, stage already complete", 1, Handlers::completed),
                async("async-pending", "Async handler, stage completed later, 64 at once", 64, Handlers::pending),
                async(
                        "async-elsewhere",
                        "Async handler, stage completed on another thread, 64 at once",
                        64,
                        Handlers::elsewhere,
                        floor(
                                "The handler alone",
                                HAND_OFF.through((shape, handlers) -> elsewhere(handlers.get(0))::handle))),
                AllOn.workload(),
                concurrent(10_000),
                concurrent(100_000),
                Workload.of(
                        "mdc", "An MDC of three entries", domainbus(HAND_OFF.through(withMdc(BusPipe::queued))), PLAIN),
                Workload.of(
                        "metrics", "Micrometer meters bound", domainbus(HAND_OFF.through(Handlers::metered)), PLAIN),
                Workload.of(
                        "timeout",
                        "An attempt timeout",
                        domainbus(HAND_OFF.through(
                                BusPipe.with(options -> options.attemptTimeout(Duration.ofSeconds(10))))),
                        PLAIN),
                deduplicated(10_000),
                deduplicated(100_000));
    }

    static Workload feed(Path file) {
        return concurrent("concurrency-feed", "a change feed's keys", () -> {
            try {
                return Script.keyedBy(
                        ChangeFeed.read(file).stream().map(Change::path).toList());
            } catch (IOException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        });
    }

    private static Workload concurrent(int aggregates) {
        return concurrent(
                "concurrency-" + aggregates,
                count(aggregates) + " aggregates",
                () -> Script.uniform(3 * aggregates, aggregates));
    }

    private static Workload concurrent(String name, String keys, Supplier<Script> events) {
        Shape shape = Shape.of(events).concurrency(8);
        return Workload.of(
                name,
                "Trivial handlers, 8 at once, " + keys,
                domainbus(shape.through(BusPipe::queued)),
                peer("Striped executors", shape.through(StripedPipe::open)));
    }

    private static Workload async(
            String name, String title, int concurrency, Function<Consumer<Tick>, Async> adapt, Contender... floors) {
        Stream<Contender> buses = Stream.of(
                domainbus(HAND_OFF.concurrency(concurrency).through((shape, handlers) -> {
                    EventBus bus = VertxEventBus.create();
                    bus.subscribeAsync(Tick.class, BusPipe.options(shape), adapt.apply(handlers.get(0)));
                    return new BusPipe(bus);
                })),
                peer(
                        "Vert.x event bus",
                        HAND_OFF.through((shape, handlers) ->
                                VertxPipe.open(shape, List.of(adapt.apply(handlers.get(0))::handle)))));
        return Workload.of(name, title, Stream.concat(buses, Stream.of(floors)).toArray(Contender[]::new));
    }

    private static Async completed(Consumer<Tick> handler) {
        return tick -> {
            handler.accept(tick);
            return DONE;
        };
    }

    private static Async pending(Consumer<Tick> handler) {
        Executor loop = task -> Vertx.currentContext().runOnContext(started -> task.run());
        return tick -> CompletableFuture.runAsync(() -> handler.accept(tick), loop);
    }

    private static Async elsewhere(Consumer<Tick> handler) {
        Executor other = Executors.newSingleThreadExecutor();
        return tick -> CompletableFuture.runAsync(() -> handler.accept(tick), other);
    }

    /** Once a lap the publisher fills its MDC, and the handler looks whether it has come along. */
    static Pipe.Factory withMdc(Pipe.Factory factory) {
        return (shape, handlers) -> withMdc(factory, shape, handlers);
    }

    private static Pipe withMdc(Pipe.Factory factory, Shape shape, List<Consumer<Tick>> handlers) throws Exception {
        Map<String, String> entries = Map.of("request", "r-1", "user", "u-1", "tenant", "t-1");
        Pipe pipe = factory.open(shape, List.of(tick -> {
            if (tick.position() != 0 || entries.equals(MDC.getCopyOfContextMap())) {
                handlers.get(0).accept(tick);
            }
        }));
        return tick -> {
            if (tick.position() == 0) {
                MDC.setContextMap(entries);
            }
            pipe.publish(tick);
        };
    }

    private static Pipe metered(Shape shape, List<Consumer<Tick>> handlers) {
        BusPipe pipe = BusPipe.queued(shape, handlers);
        new EventBusMetrics(pipe.bus()).bindTo(new SimpleMeterRegistry());
        return pipe;
    }

    /** A lap is three times what the store holds, so each id has been forgotten when it comes round again. */
    private static Workload deduplicated(int capacity) {
        Shape shape = Shape.of(() -> Script.uniform(3 * capacity, 10_000));
        Pipe.Factory plain = BusPipe::queued;
        return Workload.of(
                "deduplicate-" + capacity,
                "Deduplication over " + count(capacity) + " ids",
                domainbus(shape.through(
                        BusPipe.with(options -> options.deduplicate(ProcessedEventStore.inMemory(capacity))))),
                floor("A set in the handler", shape.through(plain.around(handler -> remembering(capacity, handler)))));
    }

    private static Consumer<Tick> remembering(int capacity, Consumer<Tick> handler) {
        Set<UUID> seen = new LinkedHashSet<>();
        return tick -> {
            if (seen.add(tick.eventId())) {
                handler.accept(tick);
            }
            if (seen.size() > capacity) {
                seen.remove(seen.iterator().next());
            }
        };
    }

    /** Throws nothing checked, so that a Vert.x consumer can call it too. */
    private interface Async extends AsyncEventHandler<Tick> {
        @Override
        CompletionStage<?> handle(Tick tick);
    }
}
