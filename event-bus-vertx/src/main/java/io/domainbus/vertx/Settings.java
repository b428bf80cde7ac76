package io.domainbus.vertx;

import io.domainbus.BufferPolicy;
import io.domainbus.BusObserver;
import io.domainbus.BusScheduler;
import io.domainbus.ContextPropagator;
import io.domainbus.DeadLetterQueue;
import io.domainbus.DurableDeadLetterQueue;
import io.domainbus.RetryPolicy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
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
        @Nullable FaultInjector faultInjector) {

    boolean isDurable() {
        return deadLetters instanceof DurableDeadLetterQueue;
    }
}
