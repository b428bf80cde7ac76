package io.domainbus.benchmarks.wide;

import static io.domainbus.benchmarks.harness.Contender.domainbus;
import static io.domainbus.benchmarks.harness.Contender.floor;
import static io.domainbus.benchmarks.wide.WideComparison.count;

import io.domainbus.DeadLetterQueue;
import io.domainbus.EventBus;
import io.domainbus.EventMetadata;
import io.domainbus.RetryPolicy;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.benchmarks.harness.BusLog;
import io.domainbus.benchmarks.harness.Script;
import io.domainbus.benchmarks.harness.Tally;
import io.domainbus.benchmarks.harness.Tick;
import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.benchmarks.harness.Workload;
import io.domainbus.benchmarks.memory.BusPipe;
import io.domainbus.benchmarks.memory.Pipe;
import io.domainbus.benchmarks.memory.Shape;
import io.domainbus.vertx.VertxEventBus;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Retries, dead letters and redrive. */
final class Failing {
    private Failing() {}

    static Stream<Workload> workloads() {
        return Stream.of(
                storm(),
                besideParked(),
                letters(Step.STORE, 10_000, 1_000),
                letters(Step.STORE, 100_000, 10_000),
                letters(Step.REDRIVE, 10_000, 1_000),
                letters(Step.REDRIVE, 100_000, 10_000),
                letters(Step.REDRIVE, 100_000, 1));
    }

    /** With the default delay of 100 ms this would time the delay, and not the bus. */
    private static Workload storm() {
        Pipe.Factory retrying = BusPipe.with(options -> options.retry(RetryPolicy.fixed(Duration.ofMillis(1), 3)));
        return Workload.of(
                "storm",
                "One event in ten fails once, retried after 1 ms",
                domainbus(Shape.HAND_OFF.through(retrying.around(Failing::flaky))),
                floor(
                        "Catch and repeat",
                        Shape.HAND_OFF.through(retrying.around(handler -> repeating(flaky(handler))))));
    }

    private static Workload besideParked() {
        return Workload.of(
                "beside-parked",
                "Hand-off while another aggregate is parked",
                domainbus(Shape.HAND_OFF.through(Failing::withParkedAggregate)),
                floor("Plain hand-off", Shape.HAND_OFF.through(BusPipe::queued)));
    }

    private static Pipe withParkedAggregate(Shape shape, List<Consumer<Tick>> handlers) {
        BusLog.discard();
        Tick poison = new Tick(EventMetadata.of("poison", 1), 0, 0, 0, 0);
        BusPipe pipe = BusPipe.queued(shape, List.of(tick -> {
            if (tick == poison) {
                throw new IllegalStateException("Injected failure");
            }
            handlers.get(0).accept(tick);
        }));
        pipe.bus().publishAndSettle(List.of(poison)).toCompletableFuture().join();
        return pipe;
    }

    private static Consumer<Tick> flaky(Consumer<Tick> handler) {
        BusLog.discard();
        boolean[] hasJustFailed = new boolean[Shape.HAND_OFF.script().size()];
        return tick -> {
            if (tick.amount() % 10 == 0) {
                hasJustFailed[tick.position()] ^= true;
                if (hasJustFailed[tick.position()]) {
                    throw new IllegalStateException("Injected failure");
                }
            }
            handler.accept(tick);
        };
    }

    private static Consumer<Tick> repeating(Consumer<Tick> handler) {
        return tick -> {
            try {
                handler.accept(tick);
            } catch (IllegalStateException injected) {
                handler.accept(tick);
            }
        };
    }

    private static Workload letters(Step step, int letters, int aggregates) {
        Shape shape = Shape.of(() -> Script.uniform(letters, aggregates));
        return Workload.of(
                step.name().toLowerCase(Locale.ROOT) + "-" + letters + (aggregates == 1 ? "-deep" : ""),
                step.verb + " " + count(letters) + " letters, " + count(letters / aggregates) + " an aggregate",
                domainbus(() -> new LettersTrial(shape.script(), step)),
                floor("Plain hand-off", shape.through(BusPipe::queued)));
    }

    private enum Step {
        STORE("Storing"),
        REDRIVE("Redriving");

        final String verb;

        Step(String verb) {
            this.verb = verb;
        }
    }

    /** An outage turns the whole script into letters, and a redrive delivers them. A round times one of the two, once. */
    private static final class LettersTrial implements Trial {
        /** Its queue is so large that no aggregate reaches its share. */
        private final EventBus bus = VertxEventBus.builder()
                .deadLetters(DeadLetterQueue.inMemory(1_000_000))
                .build();

        private final Script script;
        private final Step timed;
        private final Tally tally;
        private final Subscription subscription;
        private volatile boolean isDown;

        LettersTrial(Script script, Step timed) {
            BusLog.discard();
            this.script = script;
            this.timed = timed;
            tally = new Tally(script);
            subscription =
                    bus.subscribe(Tick.class, SubscriptionOptions.defaults().retry(RetryPolicy.none()), this::handle);
        }

        private void handle(Tick tick) {
            if (isDown) {
                throw new IllegalStateException("Injected outage");
            }
            tally.accept(tick);
        }

        @Override
        public void prepare(int laps) {
            tally.expect(1);
            if (timed == Step.REDRIVE) {
                store();
            }
        }

        @Override
        public long run(int laps) {
            if (timed == Step.STORE) {
                store();
            } else {
                redrive();
            }
            return script.size();
        }

        @Override
        public void verify() {
            if (timed == Step.STORE) {
                redrive();
            }
            tally.verify();
        }

        private void store() {
            isDown = true;
            script.ticks().forEach(bus::publish);
            awaitLetters(bus.whenIdle(), script.size());
        }

        private void redrive() {
            isDown = false;
            awaitLetters(subscription.redriveAll(), 0);
        }

        private void awaitLetters(CompletionStage<Void> step, long expected) {
            step.toCompletableFuture().join();
            if (bus.deadLetters().size() != expected) {
                throw new IllegalStateException(bus.deadLetters().size() + " letters are stored, not " + expected);
            }
        }
    }
}
