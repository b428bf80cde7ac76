package io.domainbus.benchmarks.wide;

import static io.domainbus.benchmarks.harness.Contender.domainbus;
import static io.domainbus.benchmarks.harness.Contender.peer;
import static io.domainbus.benchmarks.wide.WideComparison.count;

import com.google.common.util.concurrent.Uninterruptibles;
import io.domainbus.BufferPolicy;
import io.domainbus.BusObserver;
import io.domainbus.DomainEvent;
import io.domainbus.EventBus;
import io.domainbus.SubscriptionOptions;
import io.domainbus.benchmarks.harness.Script;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.benchmarks.harness.Workload;
import io.domainbus.benchmarks.memory.BusPipe;
import io.domainbus.benchmarks.memory.FlowPipe;
import io.domainbus.benchmarks.memory.Pipe;
import io.domainbus.benchmarks.memory.Shape;
import io.domainbus.vertx.VertxEventBus;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Dropping and sliding buffers behind a handler that is stuck until the whole lap has been published. */
final class Overload {
    private static final int EVENTS = 200_000;

    private Overload() {}

    static Stream<Workload> workloads() {
        return Stream.of(Shape.BUFFER, 10 * Shape.BUFFER)
                .flatMap(capacity -> Stream.of(
                        Workload.of(
                                "dropping-" + capacity,
                                "Overloading a dropping buffer of " + count(capacity),
                                domainbus(() -> new OverloadTrial(bus(BufferPolicy.dropping(capacity)))),
                                peer("SubmissionPublisher", () -> new OverloadTrial(offering(capacity)))),
                        Workload.of(
                                "sliding-" + capacity,
                                "Overloading a sliding buffer of " + count(capacity),
                                domainbus(() -> new OverloadTrial(bus(BufferPolicy.sliding(capacity)))),
                                peer("ArrayBlockingQueue", () -> new OverloadTrial(evicting(capacity))))));
    }

    private static Lossy bus(BufferPolicy policy) {
        return (handler, dropped) -> {
            BusObserver observer = new BusObserver() {
                @Override
                public void onDropped(String subscription, DomainEvent event) {
                    dropped.accept((Tick) event);
                }
            };
            EventBus bus = VertxEventBus.builder().observer(observer).build();
            return BusPipe.subscribed(bus, SubscriptionOptions.defaults().buffer(policy), List.of(handler));
        };
    }

    private static Lossy offering(int capacity) {
        return (handler, dropped) -> {
            SubmissionPublisher<Tick> publisher =
                    FlowPipe.open(capacity, List.of(handler)).publisher();
            return tick -> {
                if (publisher.offer(tick, null) < 0) {
                    dropped.accept(tick);
                }
            };
        };
    }

    private static Lossy evicting(int capacity) {
        return (handler, dropped) -> {
            BlockingQueue<Tick> queue = new ArrayBlockingQueue<>(capacity);
            new Thread(() -> Stream.generate(() -> Uninterruptibles.takeUninterruptibly(queue))
                            .forEach(handler))
                    .start();
            return tick -> {
                while (!queue.offer(tick)) {
                    Optional.ofNullable(queue.poll()).ifPresent(dropped);
                }
            };
        };
    }

    private interface Lossy {
        Pipe open(Consumer<Tick> handler, Consumer<Tick> dropped);
    }

    /** Checks that each event is either handled or reported as dropped, once, and that those handled are in order. */
    private static final class OverloadTrial implements Trial {
        private final List<Tick> ticks = Script.uniform(EVENTS, 10_000).ticks();
        private final int[] timesSettled = new int[EVENTS];
        private final Pipe pipe;
        private volatile CountDownLatch published = new CountDownLatch(0);
        private volatile CountDownLatch unsettled = new CountDownLatch(0);
        private int lapsDone;
        private int lastHandled;
        private boolean isOutOfOrder;

        OverloadTrial(Lossy lossy) {
            pipe = lossy.open(this::handle, this::settle);
        }

        private void handle(Tick tick) {
            Uninterruptibles.awaitUninterruptibly(published);
            isOutOfOrder |= tick.position() <= lastHandled;
            lastHandled = tick.position();
            settle(tick);
        }

        private void settle(Tick tick) {
            timesSettled[tick.position()]++;
            unsettled.countDown();
        }

        @Override
        public long run(int laps) throws InterruptedException {
            for (int lap = 0; lap < laps; lap++, lapsDone++) {
                lastHandled = -1;
                unsettled = new CountDownLatch(EVENTS);
                published = new CountDownLatch(1);
                ticks.forEach(pipe::publish);
                published.countDown();
                if (!unsettled.await(1, TimeUnit.MINUTES)) {
                    throw new IllegalStateException(unsettled.getCount() + " events were neither handled nor dropped");
                }
            }
            return (long) laps * EVENTS;
        }

        @Override
        public void verify() {
            if (isOutOfOrder || Arrays.stream(timesSettled).anyMatch(times -> times != lapsDone)) {
                throw new IllegalStateException("Events were lost, repeated or reordered");
            }
        }
    }
}
