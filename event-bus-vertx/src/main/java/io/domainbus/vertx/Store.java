package io.domainbus.vertx;

import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.HandlerError;
import io.domainbus.RetryPolicy;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;

/** Calls the dead-letter queue for one subscription: on its store thread, with the answer handled under the lock. */
final class Store {
    private static final RetryPolicy BACK_OFF =
            RetryPolicy.exponential(Duration.ofMillis(100), Integer.MAX_VALUE).maxDelay(Duration.ofSeconds(5));

    private final Lanes lanes;
    private final Threads threads;
    private final DeadLetterQueue queue;
    private int calls;

    Store(Lanes lanes, Threads threads) {
        this.lanes = lanes;
        this.threads = threads;
        queue = lanes.subscriber.engine.settings.deadLetters();
    }

    boolean isIdle() {
        return calls == 0;
    }

    static Duration delayAfter(int failures) {
        return BACK_OFF.delayBefore(failures);
    }

    <T> void ask(Function<DeadLetterQueue, T> call, Consumer<T> onAnswer, Consumer<Throwable> onFailure) {
        calls++;
        lanes.effects.add(() -> threads.runStore(() -> {
            Runnable reaction = outcome(call, onAnswer, onFailure);
            lanes.updateIfOpen(() -> {
                calls--;
                reaction.run();
            });
        }));
    }

    private <T> Runnable outcome(
            Function<DeadLetterQueue, T> call, Consumer<T> onAnswer, Consumer<Throwable> onFailure) {
        try {
            T answer = call.apply(queue);
            return () -> onAnswer.accept(answer);
        } catch (Throwable failure) {
            lanes.subscriber.log.error("got an error from the dead-letter queue; no event is lost", failure);
            return () -> onFailure.accept(failure);
        }
    }

    /** Asks on behalf of a lane, which does nothing else meanwhile, and moves on afterwards. */
    <T> void ask(Lane lane, Function<DeadLetterQueue, T> call, Consumer<T> onAnswer, Consumer<Throwable> onFailure) {
        Runnable moveOn = () -> {
            lane.busy = false;
            lanes.advance(lane);
        };
        lane.busy = true;
        ask(call, onAnswer.andThen(answer -> moveOn.run()), onFailure.andThen(failure -> moveOn.run()));
    }

    /** Makes a write that must succeed in the end. After a failure it does nothing until the lane's timer has run. */
    <T> void insist(Lane lane, DomainEvent event, Function<DeadLetterQueue, T> call, Consumer<T> onAnswer) {
        Trouble trouble = lane.trouble();
        if (trouble.storeTimer != null) {
            return;
        }
        Consumer<T> recovered = answer -> {
            trouble.storeFailures = 0;
            trouble.storeError = null;
        };
        ask(lane, call, recovered.andThen(onAnswer), failure -> {
            trouble.storeError = HandlerError.of(lanes.subscriber.name(), event, failure);
            pause(lane, ++trouble.storeFailures);
        });
    }

    /** Sets the lane's timer, for longer after more failures in a row. */
    void pause(Lane lane, int failures) {
        Trouble trouble = lane.trouble();
        trouble.storeTimer = lanes.timer(delayAfter(failures), () -> {
            trouble.storeTimer = null;
            lanes.advance(lane);
        });
    }
}
