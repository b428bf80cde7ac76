package io.domainbus.vertx;

import io.domainbus.BufferPolicy;
import io.domainbus.BusObserver;
import io.domainbus.BusScheduler;
import io.domainbus.ContextPropagator;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DomainEvent;
import io.domainbus.DurableDeadLetterQueue;
import io.domainbus.RetryPolicy;
import io.domainbus.SubscriptionOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the builder was told. */
record Settings(
        BusScheduler scheduler,
        @Nullable Executor executor,
        BufferPolicy buffer,
        RetryPolicy retry,
        DeadLetterQueue deadLetters,
        Duration publishTimeout,
        List<BusObserver> observers,
        List<ContextPropagator> propagators,
        @Nullable FaultInjector faultInjector,
        @Nullable Consumer<DomainEvent> acceptanceListener) {

    SubscriptionOptions fillIn(SubscriptionOptions options) {
        return options.isInline()
                ? options
                : options.buffer(options.buffer().orElse(buffer))
                        .retry(options.retry().orElse(retry));
    }

    boolean isDurable() {
        return deadLetters instanceof DurableDeadLetterQueue;
    }
}
