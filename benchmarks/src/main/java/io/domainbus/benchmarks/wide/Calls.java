package io.domainbus.benchmarks.wide;

import static io.domainbus.benchmarks.harness.Contender.domainbus;
import static io.domainbus.benchmarks.harness.Contender.floor;
import static io.domainbus.benchmarks.harness.Contender.peer;
import static io.domainbus.benchmarks.wide.WideComparison.count;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.benchmarks.harness.Metric;
import io.domainbus.benchmarks.harness.Script;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.benchmarks.harness.Workload;
import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.vertx.VertxEventBus;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Calls that are timed one at a time: making metadata, encoding, and a bus's whole life. */
final class Calls {
    private static final int BATCH = 1_000;

    private Calls() {}

    static Stream<Workload> workloads() {
        return Stream.of(metadata(), codec(1), codec(100), codec(1_000), ownVertx(), borrowedVertx())
                .map(workload -> workload.judgedBy(Metric.TIME));
    }

    private static Workload metadata() {
        return Workload.of(
                "metadata",
                "Making an event's metadata",
                domainbus(() -> making(version -> EventMetadata.of("order-1", version))),
                peer(
                        "UUID.randomUUID",
                        () -> making(version -> {
                            UUID id = UUID.randomUUID();
                            return new EventMetadata(id, "order-1", version, Instant.now(), id.toString(), null, null);
                        })));
    }

    /** The array keeps the results alive, so that the compiler cannot leave their making out. */
    private static Trial making(IntFunction<EventMetadata> make) {
        EventMetadata[] made = new EventMetadata[BATCH + 1];
        made[0] = make.apply(0);
        return new CountingTrial(BATCH, () -> {
            int right = 0;
            for (int i = 1; i <= BATCH; i++) {
                made[i] = make.apply(i);
                right += made[i].aggregateVersion() == i && !made[i].eventId().equals(made[i - 1].eventId()) ? 1 : 0;
            }
            return right;
        });
    }

    /** The codec leaves the metadata beside the JSON, so the floor gets only the other fields too. */
    private static Workload codec(int lineCount) {
        List<Line> lines = IntStream.range(0, lineCount)
                .mapToObj(i -> new Line("article-" + i, i, 1_999))
                .toList();
        return Workload.of(
                "codec-" + lineCount,
                "Encoding and decoding; order lines: " + count(lineCount),
                domainbus(() -> {
                    EventCodec codec = JacksonEventCodec.of(OrderPlaced.class);
                    OrderPlaced event = new OrderPlaced(EventMetadata.of("order-1", 1), "customer-1", lines);
                    return new CountingTrial(1, () -> event.equals(codec.decode(codec.encode(event))) ? 1 : 0);
                }),
                floor("Jackson alone", () -> {
                    ObjectMapper mapper = new JsonMapper();
                    Order order = new Order("customer-1", lines);
                    return new CountingTrial(
                            1,
                            () -> order.equals(mapper.readValue(mapper.writeValueAsBytes(order), Order.class)) ? 1 : 0);
                }));
    }

    private static Workload ownVertx() {
        return Workload.of(
                "life-own",
                "Create, deliver one event, close: own Vertx",
                domainbus(() -> living(VertxEventBus::create)),
                floor(
                        "Vertx alone",
                        () -> new CountingTrial(1, () -> {
                            Vertx vertx = Vertx.vertx();
                            int calls = vertx.executeBlocking(() -> 1).await();
                            vertx.close().await();
                            return calls;
                        })));
    }

    private static Workload borrowedVertx() {
        return Workload.of(
                "life-borrowed",
                "Create, deliver one event, close: borrowed Vertx",
                domainbus(() -> {
                    Vertx vertx = Vertx.vertx();
                    return living(() -> VertxEventBus.create(vertx));
                }),
                floor(
                        "One thread",
                        () -> new CountingTrial(1, () -> {
                            AtomicInteger calls = new AtomicInteger();
                            Thread thread = new Thread(calls::incrementAndGet);
                            thread.start();
                            thread.join();
                            return calls.get();
                        })));
    }

    private static Trial living(Supplier<EventBus> create) {
        Tick tick = Script.uniform(1, 1).ticks().get(0);
        return new CountingTrial(1, () -> {
            AtomicInteger calls = new AtomicInteger();
            try (EventBus bus = create.get()) {
                bus.subscribe(Tick.class, event -> calls.incrementAndGet());
                bus.publish(tick);
            }
            return calls.get();
        });
    }

    record Line(String article, int quantity, long cents) {}

    record Order(String customer, List<Line> lines) {}

    @EventName("order.placed")
    record OrderPlaced(EventMetadata metadata, String customer, List<Line> lines) implements DomainEvent {}
}
