package io.domainbus.benchmarks.soak;

import io.domainbus.BufferFullException;
import io.domainbus.BusClosedException;
import io.domainbus.EventBus;
import io.domainbus.EventBusException;
import io.domainbus.InlineHandlerException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** An outside publisher with aggregates of its own. It calls the bus in every way, and tells the topic the outcome. */
final class Source {
    private static final int LARGEST_BATCH = 200;

    private final EventBus bus;
    private final Topic topic;
    private final int firstAggregate;
    private final int aggregates;
    private final Setting setting;
    private final SplittableRandom random;
    private final Findings findings;

    /**
     * What a source's calls will meet.
     *
     * @param rough whether copies and the inline handler come into it
     * @param mayTimeOut false if the publish timeout is so long that reaching it means that the bus is stuck
     */
    record Setting(boolean rough, boolean mayTimeOut) {}

    Source(
            EventBus bus,
            Topic topic,
            int firstAggregate,
            int aggregates,
            Setting setting,
            SplittableRandom random,
            Findings findings) {
        this.bus = bus;
        this.topic = topic;
        this.firstAggregate = firstAggregate;
        this.aggregates = aggregates;
        this.setting = setting;
        this.random = random;
        this.findings = findings;
    }

    /** The inline handler, which does what the source has written on the event. */
    static void handleInline(Step step, EventBus bus, Findings findings) {
        step.inlineCalls++;
        if (step.sequel != null) {
            bus.publish(step.sequel);
        }
        if (step.failsInline) {
            throw new Injected();
        }
        findings.count(Count.HANDLED_INLINE);
    }

    /** Makes some calls of one kind. */
    void act() throws InterruptedException {
        MDC.clear();
        if (random.nextInt(16) == 0) {
            MDC.put(Step.MDC_KEY, Long.toString(random.nextLong()));
        }
        int draw = random.nextInt(100);
        if (draw < 30) {
            for (int i = random.nextInt(LARGEST_BATCH); i >= 0; i--) {
                publishOne();
            }
        } else if (draw < 85) {
            List<Step> steps = batch();
            publish(steps, () -> bus.publishAll(withCopies(steps)));
        } else if (draw < 97) {
            publishWithoutWaiting();
        } else if (draw < 99) {
            publishAndSettle();
        } else {
            LockSupport.parkNanos(random.nextInt(1_000_000)); // so that workers fall asleep
        }
    }

    private void publishOne() {
        Step step = next();
        step.failsInline = setting.rough() && random.nextInt(1_000) == 0;
        step.sequel = setting.rough() && random.nextInt(100) == 0 ? topic.next(step.aggregate) : null;
        publish(step.sequel == null ? List.of(step) : List.of(step, step.sequel), () -> bus.publish(step));
    }

    private void publish(List<Step> steps, Runnable call) {
        EventBusException error = null;
        try {
            call.run();
        } catch (EventBusException thrown) {
            error = thrown;
        }
        decided(steps, error);
    }

    /** Leaves several calls in the waiting room at once, some of them for the same aggregates. */
    private void publishWithoutWaiting() throws InterruptedException {
        record Call(List<Step> steps, CompletableFuture<Void> stage) {}
        List<Call> calls = new ArrayList<>();
        for (int i = random.nextInt(8); i >= 0; i--) {
            List<Step> steps = random.nextBoolean() ? batch() : List.of(next());
            CompletionStage<Void> stage =
                    steps.size() == 1 ? bus.publishAsync(steps.get(0)) : bus.publishAllAsync(withCopies(steps));
            calls.add(new Call(steps, stage.toCompletableFuture()));
            findings.count(Count.CALLS_THAT_WAITED, stage.toCompletableFuture().isDone() ? 0 : 1);
        }
        for (Call call : calls) {
            decided(call.steps(), findings.await("publishAsync", call.stage()).orElse(null));
        }
    }

    private void publishAndSettle() throws InterruptedException {
        List<Step> steps = batch();
        CompletableFuture<Void> stage = bus.publishAndSettle(steps).toCompletableFuture();
        if (random.nextInt(4) == 0) {
            steps.forEach(step -> step.inDoubt = true);
            stage.cancel(false);
        }
        if (findings.await("publishAndSettle", stage).isPresent()) {
            tell(steps, topic::inDoubt, Count.EVENTS_IN_DOUBT);
        } else {
            tell(steps, step -> topic.ledgers.forEach(ledger -> ledger.settled(step)), Count.EVENTS_SETTLED);
            decided(steps, null);
        }
    }

    private void decided(List<Step> steps, @Nullable Throwable error) {
        if (error == null || error instanceof InlineHandlerException) {
            if (steps.get(0).failsInline != (error != null)) {
                findings.violation("Wrong outcome: the call for " + steps.get(0) + " ended with " + error);
            }
            steps.forEach(this::accepted);
            return;
        }
        if (!(error instanceof BusClosedException || (error instanceof BufferFullException && setting.mayTimeOut()))) {
            findings.violation("Stuck or broken: the call for " + steps.get(0) + " ended with " + error);
        }
        tell(steps, topic::refused, Count.EVENTS_REFUSED);
    }

    private void accepted(Step step) {
        if (setting.rough() && step.inlineCalls != 1) {
            findings.violation("%s: the inline handler got %s %d times"
                    .formatted(step.inlineCalls == 0 ? "Lost" : "Duplicated", step, step.inlineCalls));
        }
        if (step.context != null) {
            findings.count(Count.EVENTS_WITH_CONTEXT);
        }
        topic.accepted(step);
    }

    private void tell(List<Step> steps, Consumer<Step> listener, Count count) {
        steps.forEach(listener);
        findings.count(count, steps.size());
    }

    private Step next() {
        return topic.next(firstAggregate + random.nextInt(aggregates));
    }

    private List<Step> batch() {
        List<Step> steps = new ArrayList<>();
        for (int i = random.nextInt(LARGEST_BATCH); i >= 0; i--) {
            steps.add(next());
        }
        return steps;
    }

    /** Repeats one event in some batches. */
    private List<Step> withCopies(List<Step> steps) {
        if (!setting.rough() || random.nextBoolean()) {
            return steps;
        }
        int index = random.nextInt(steps.size());
        List<Step> more = new ArrayList<>(steps);
        more.add(index + 1, new Step.Copy(steps.get(index)));
        findings.count(Count.COPIES_PUBLISHED);
        return more;
    }
}
