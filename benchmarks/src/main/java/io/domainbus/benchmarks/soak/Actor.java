package io.domainbus.benchmarks.soak;

import io.domainbus.EventBus;
import io.domainbus.EventBusException;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.Subscription;
import io.domainbus.SubscriptionOptions;
import io.domainbus.Undelivered;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One queued subscription's handler, which acts out each event's {@link Fate} and keeps the {@link Ledger} informed. */
@EventSubscriber
final class Actor {
    private static final CompletionStage<?> DONE = CompletableFuture.completedStage(true);
    private static final Duration PAUSE = Duration.ofMillis(3);

    final String name;
    final Topic topic;
    final Ledger ledger;

    private final Role role;
    private final SubscriptionOptions options;
    private final long seed;
    private final EventBus bus;
    private final Findings findings;
    private final Count handled;

    Actor(Role role, SubscriptionOptions options, long seed, Topic topic, EventBus bus, Findings findings) {
        this.role = role;
        this.options = options;
        this.seed = seed;
        this.topic = topic;
        this.bus = bus;
        this.findings = findings;
        name = options.name().orElseThrow();
        ledger = new Ledger(options, topic, findings);
        handled = role.isCalm() ? Count.HANDLED_CALMLY : Count.HANDLED_AMID_FAULTS;
    }

    Subscription subscribe() {
        Class<? extends Step> rough = options.processedEvents().isPresent() ? Step.Rough.class : Step.Original.class;
        Class<? extends Step> type = role.isCalm() ? Step.Calm.class : rough;
        topic.ledgers.add(ledger);
        Subscription subscription;
        if (role == Role.ANNOTATED) {
            subscription = bus.register(this, annotated -> options);
        } else if (role.isAsync()) {
            subscription = bus.subscribeAsync(type, options, this::handleAsync);
        } else {
            subscription = bus.subscribe(type, options, this::handle);
        }
        ledger.opened();
        return subscription;
    }

    @Subscribe
    void on(Step.Original step) throws InterruptedException {
        handle(step);
    }

    boolean parks() {
        return !options.continuesAfterDeadLetter();
    }

    boolean isPoison(Step step) {
        return fateOf(step) == Fate.POISON;
    }

    /** Hears from the bus that an attempt has failed. */
    void failed(Step step, Throwable error) {
        boolean timedOut = error instanceof TimeoutException;
        findings.count(timedOut ? Count.TIMEOUTS : Count.FAILED_ATTEMPTS);
        if (ledger.fail(step, timedOut)) {
            findings.count(handled, -1);
        }
    }

    /** Checks the subscription's whole life against the report of a close. */
    void closed(List<Undelivered> report) {
        List<Step> left = report.stream()
                .filter(each -> each.subscription().equals(name))
                .map(each -> (Step) each.event())
                .toList();
        findings.count(Count.REPORTED_AT_CLOSE, left.size());
        ledger.closed(left, this::isPoison);
        findings.expectNo(ledger::firstLoss);
    }

    private void handle(Step step) throws InterruptedException {
        int attempt = ledger.begin(step);
        Fate fate = fateOf(step);
        if (fails(fate, attempt)) {
            if (step.version % 2 == 0) {
                throw new StackOverflowError("injected");
            }
            throw new Injected();
        }
        if (fate == Fate.HANGS && attempt == 1) {
            findings.count(Count.HANGS);
            Thread.sleep(isTimed() ? Long.MAX_VALUE : PAUSE.toMillis());
        }
        relay(step, fate);
        succeed(step, attempt);
    }

    @SuppressWarnings("NullAway") // a null stage is one of the faults
    private CompletionStage<?> handleAsync(Step step) {
        int attempt = ledger.begin(step);
        Fate fate = fateOf(step);
        if (fails(fate, attempt)) {
            return failedStage(step);
        }
        relay(step, fate);
        boolean hangs = fate == Fate.HANGS && attempt == 1;
        if (!hangs && fate != Fate.ANSWERS_LATE) {
            succeed(step, attempt);
            return DONE;
        }
        findings.count(Count.HANGS, hangs ? 1 : 0);
        CompletableFuture<Void> late = new CompletableFuture<>();
        if (!hangs || !isTimed()) {
            bus.scheduler().schedule(hangs ? PAUSE : Duration.ZERO, () -> {
                succeed(step, attempt);
                late.complete(null);
            });
        }
        return late;
    }

    private static @Nullable CompletionStage<?> failedStage(Step step) {
        return switch ((int) (step.version % 3)) {
            case 0 -> CompletableFuture.failedFuture(new Injected());
            case 1 -> null;
            default -> throw new Injected();
        };
    }

    private Fate fateOf(Step step) {
        Fate fate = role.isCalm() ? Fate.SUCCEEDS : Fate.of(seed, step);
        // A redrive there would be out of order by design.
        return fate == Fate.DIES && !parks() ? Fate.POISON : fate;
    }

    private static boolean fails(Fate fate, int attempt) {
        return switch (fate) {
            case STUMBLES -> attempt == 1;
            case DIES -> attempt <= Role.RETRIES + 2;
            case POISON -> true;
            default -> false;
        };
    }

    private boolean isTimed() {
        return options.attemptTimeout().isPresent();
    }

    /** Each relay has an aggregate of its own for each outside one. Follow-ups reach every failing subscription. */
    private void relay(Step cause, Fate fate) {
        if (fate != Fate.PUBLISHES || !role.relays() || cause.aggregate >= Life.OUTSIDE_AGGREGATES) {
            return;
        }
        Step followUp = topic.next(cause.aggregate + Life.OUTSIDE_AGGREGATES * (role.isAsync() ? 2 : 1));
        try {
            bus.publish(followUp);
            topic.accepted(followUp);
            findings.count(Count.FOLLOW_UPS);
        } catch (EventBusException refusal) {
            topic.refused(followUp);
        }
    }

    private void succeed(Step step, int attempt) {
        if (ledger.succeed(step, attempt)) {
            findings.count(handled);
        }
    }
}
