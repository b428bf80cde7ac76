package io.domainbus.benchmarks.wide;

import static io.domainbus.benchmarks.harness.Contender.domainbus;
import static io.domainbus.benchmarks.harness.Contender.floor;
import static io.domainbus.benchmarks.harness.Contender.peer;
import static io.domainbus.benchmarks.wide.WideComparison.count;

import io.domainbus.EventBus;
import io.domainbus.SubscriptionOptions;
import io.domainbus.benchmarks.harness.Script;
import io.domainbus.benchmarks.harness.Tally;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.benchmarks.harness.Workload;
import io.domainbus.benchmarks.memory.BusPipe;
import io.domainbus.benchmarks.memory.Pipe;
import io.domainbus.benchmarks.memory.Shape;
import io.domainbus.benchmarks.memory.VertxPipe;
import io.domainbus.testkit.TestEventBus;
import io.domainbus.vertx.VertxEventBus;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;

/** The other ways to publish. */
final class Publishing {
    private static final CompletionStage<Void> DONE = CompletableFuture.completedStage(null);

    private Publishing() {}

    static Stream<Workload> workloads() {
        return Stream.of(fromLoop(), settle(1), settle(100), testBus(10_000), testBus(100_000));
    }

    private static Workload fromLoop() {
        return Workload.of(
                "publish-async",
                "publishAsync from an event loop",
                domainbus(() -> new LoopTrial(handler -> {
                    Vertx vertx = Vertx.vertx();
                    EventBus bus = VertxEventBus.create(vertx);
                    bus.subscribe(Tick.class, handler::accept);
                    return new Sender(vertx.getOrCreateContext(), bus::publishAsync);
                })),
                peer(
                        "Vert.x event bus",
                        () -> new LoopTrial(handler -> {
                            VertxPipe pipe = VertxPipe.open(Shape.HAND_OFF, List.of(handler));
                            return new Sender(pipe.vertx().getOrCreateContext(), tick -> {
                                pipe.publish(tick);
                                return DONE;
                            });
                        })));
    }

    private static Workload settle(int batch) {
        Shape shape = Shape.of(() -> Script.uniform(6_000, 2_000)).batch(batch);
        return Workload.of(
                "settle-" + batch,
                "publishAndSettle of " + batch + ", awaited",
                domainbus(shape.through((same, handlers) -> {
                    EventBus bus = BusPipe.queued(shape, handlers).bus();
                    return new Awaiting(bus::publishAndSettle);
                })),
                floor("An executor's future", shape.through((same, handlers) -> {
                    Executor thread = Executors.newSingleThreadExecutor();
                    return new Awaiting(
                            ticks -> CompletableFuture.runAsync(() -> ticks.forEach(handlers.get(0)), thread));
                })));
    }

    private static Workload testBus(int events) {
        Shape shape = Shape.of(() -> Script.uniform(events, events / 10));
        return Workload.of(
                "test-bus-" + events,
                "The test bus, collecting " + count(events) + " events",
                domainbus(shape.through((same, handlers) -> {
                    TestEventBus bus = TestEventBus.create();
                    return forgetting(
                            bus::clearPublished, BusPipe.subscribed(bus, SubscriptionOptions.defaults(), handlers));
                })),
                floor("A list and a call", shape.through((same, handlers) -> {
                    List<Tick> published = Collections.synchronizedList(new ArrayList<>());
                    return forgetting(published::clear, handlers.get(0).andThen(published::add)::accept);
                })));
    }

    private static Pipe forgetting(Runnable forget, Pipe pipe) {
        return tick -> {
            if (tick.position() == 0) {
                forget.run();
            }
            pipe.publish(tick);
        };
    }

    private record Awaiting(Function<List<Tick>, CompletionStage<?>> send) implements Pipe {
        @Override
        public void publish(Tick tick) {
            publishAll(List.of(tick));
        }

        @Override
        public void publishAll(List<Tick> ticks) {
            send.apply(ticks).toCompletableFuture().join();
        }
    }

    private record Sender(Context loop, Function<Tick, CompletionStage<?>> send) {}

    /** Each task on the loop sends a hundred events one by one, and the next starts once the last is accepted. */
    private static final class LoopTrial implements Trial {
        private final Script script = Shape.HAND_OFF.script();
        private final List<List<Tick>> tasks = script.batches(100);
        private final Tally tally = new Tally(script);
        private final Sender sender;

        LoopTrial(Function<Tally, Sender> open) {
            sender = open.apply(tally);
        }

        @Override
        public void prepare(int laps) {
            tally.expect(laps);
        }

        @Override
        public long run(int laps) throws InterruptedException {
            send(0, laps * tasks.size());
            tally.await();
            return (long) laps * script.size();
        }

        private void send(int task, int end) {
            sender.loop().runOnContext(started -> {
                CompletionStage<?> last = DONE;
                for (Tick tick : tasks.get(task % tasks.size())) {
                    last = sender.send().apply(tick);
                }
                if (task + 1 < end) {
                    last.thenRun(() -> send(task + 1, end));
                }
            });
        }

        @Override
        public void verify() {
            tally.verify();
        }
    }
}
