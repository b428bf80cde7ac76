package io.domainbus.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.domainbus.DomainEvent;
import io.domainbus.HandlerInterceptor;
import io.domainbus.ProcessedEventStore;
import io.domainbus.UndecodableEvent;
import io.domainbus.UndecodableEventException;
import io.domainbus.core.support.EventContext;
import io.domainbus.core.support.Handler;
import io.domainbus.core.support.Observers;
import io.domainbus.core.support.Stages;
import io.domainbus.spi.EventNames;
import io.domainbus.spi.Tenures;
import io.domainbus.support.TimedAttempt;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Calls a handler through all that stands around it. From the outside in, that is deduplication, the publisher's context,
 * the interceptors, and timing. It needs no lock.
 */
public final class Invoker {
    private static final Duration WITHOUT_LIMIT = Duration.ofDays(100 * 365);

    /** The rest of the way to the handler. */
    interface Step {
        /** Returns the stage to await, or null if the attempt has succeeded. */
        @Nullable
        CompletionStage<?> call(Attempt attempt) throws Exception;
    }

    private final Setup setup;
    private final String name;
    private final Observers observers;
    private final Handler.Call handler;
    private final Handler.Call timedHandler = event -> timed(new Attempt(event, EventContext.NONE));

    /** Whether nothing stands around the handler but timing. */
    private final boolean plain;

    private final boolean canTimeOut;
    private final Step outermost;

    Invoker(Setup setup, Threads threads) {
        this.setup = setup;
        name = setup.name();
        observers = setup.observers();
        handler = setup.handler().call();
        Optional<ProcessedEventStore> processed = setup.options().processedEvents();
        plain = processed.isEmpty() && setup.interceptors().isEmpty();

        canTimeOut = setup.options().attemptTimeout().isPresent();
        boolean blocks = setup.handler().kind() == Handler.Kind.BLOCKING;
        Step step = blocks && canTimeOut ? this::callAsTimed : this::callHandler;
        for (int i = setup.interceptors().size() - 1; i >= 0; i--) {
            step = intercepted(setup.interceptors().get(i), step);
        }
        step = inContext(step);
        outermost = processed.isPresent() ? new Deduplication(processed.get(), setup, threads, step) : step;
    }

    /** Returns the call for an event that has no context and no lane. It allocates nothing unless options need that. */
    public Handler.Call bare() {
        return !plain ? event -> invoke(event, EventContext.NONE) : observers.timeAttempts() ? timedHandler : handler;
    }

    /** Makes an attempt that has no lane. */
    public @Nullable CompletionStage<?> invoke(DomainEvent event, EventContext context) throws Exception {
        return invoke(new Attempt(event, context));
    }

    /** Returns the stage to await, or null if the attempt has succeeded. A blocking handler's has ended on return. */
    @Nullable
    CompletionStage<?> invoke(Attempt attempt) throws Exception {
        if (attempt.context.mdc() != null) {
            MDC.setContextMap(attempt.context.mdc()); // the thread is tidied after each attempt
        }
        return invokeWithMdcInPlace(attempt);
    }

    @Nullable
    CompletionStage<?> invokeWithMdcInPlace(Attempt attempt) throws Exception {
        if (attempt.event instanceof UndecodableEvent undecodable) {
            throw new UndecodableEventException(undecodable);
        }
        if (attempt.isRedrive && !setup.handler().accepts().test(attempt.event.getClass())) {
            setup.log()
                    .unthrottled()
                    .warn(
                            "{} does not take {}, so its letter is removed",
                            setup.log(),
                            EventNames.describe(attempt.event));
            return null;
        }
        return outermost.call(attempt);
    }

    private Step inContext(Step next) {
        return attempt -> attempt.context.hasOnlyMdc()
                ? next.call(attempt)
                : setup.propagation().within(attempt.context, () -> next.call(attempt));
    }

    private Step intercepted(HandlerInterceptor interceptor, Step next) {
        return attempt -> {
            CompletionStage<?> stage = interceptor.intercept(new Interception(setup.name(), attempt, next));
            if (stage == null) {
                throw new NullPointerException(interceptor.getClass().getName() + " returned null instead of a stage");
            }
            if (stage != Stages.DONE && setup.handler().kind() == Handler.Kind.BLOCKING) {
                await(stage);
                return null;
            }
            return stage == Stages.DONE ? null : stage;
        };
    }

    /** What surrounds a blocking handler blocks too. */
    private void await(CompletionStage<?> stage) throws Exception {
        CompletableFuture<@Nullable Throwable> outcome = new CompletableFuture<>();
        Stages.whenDone(stage, outcome::complete);
        if (!outcome.isDone()
                && !(setup.scheduler().mayBlock() && setup.scheduler().await(outcome, WITHOUT_LIMIT))) {
            throw new IllegalStateException("An interceptor's stage is pending, and an event loop cannot wait for it");
        }
        Throwable error = outcome.join();
        if (error instanceof Error fatal) {
            throw fatal;
        } else if (error != null) {
            throw error instanceof Exception exception ? exception : new ExecutionException(error);
        }
    }

    /** Lets the stores see the attempt, so that it commits nothing once it has timed out. */
    private @Nullable CompletionStage<?> callAsTimed(Attempt attempt) throws Exception {
        TimedAttempt.CURRENT.set(attempt);
        try {
            return callHandler(attempt);
        } finally {
            TimedAttempt.CURRENT.set(null);
        }
    }

    /** The steps around the handler commit or record its success, so by then a timeout must be ruled out. */
    private @Nullable CompletionStage<?> callHandler(Attempt attempt) throws Exception {
        attempt.checkNotStopped();
        CompletionStage<?> stage = observers.timeAttempts() ? timed(attempt) : handle(attempt);
        if (stage != null) {
            attempt.awaits(stage);
            return plain ? stage : stage.thenRun(attempt::secure);
        }
        if (!plain) {
            attempt.secure();
        }
        return null;
    }

    private @Nullable CompletionStage<?> handle(Attempt attempt) throws Exception {
        if (attempt.tenures.isEmpty()) {
            return enterHandler(attempt);
        }
        Tenures.CURRENT.set(attempt.tenures);
        try {
            return enterHandler(attempt);
        } finally {
            Tenures.CURRENT.set(List.of());
        }
    }

    private @Nullable CompletionStage<?> enterHandler(Attempt attempt) throws Exception {
        return attempt.batch == null
                ? handler.handle(attempt.event)
                : requireNonNull(setup.handler().batching()).call().handle(attempt.events());
    }

    private @Nullable CompletionStage<?> timed(Attempt attempt) throws Exception {
        long start = plain && canTimeOut && attempt.thread != null
                ? attempt.startedAt
                : setup.scheduler().nanoTime();
        CompletionStage<?> stage = null;
        try {
            stage = handle(attempt);
            return stage;
        } finally {
            if (stage == null) {
                reportTime(start);
            } else {
                Stages.whenDone(stage, error -> reportTime(start));
            }
        }
    }

    private void reportTime(long start) {
        observers.attemptTimed(name, setup.scheduler().nanoTime() - start);
    }

    private record Interception(String subscription, Attempt of, Step next) implements HandlerInterceptor.Invocation {
        @Override
        public DomainEvent event() {
            return of.batch == null ? of.event : events().get(0);
        }

        @Override
        public List<DomainEvent> events() {
            return of.events();
        }

        @Override
        public int attempt() {
            return of.number;
        }

        @Override
        public Map<String, String> headers() {
            return of.context.headers();
        }

        @Override
        public CompletionStage<?> proceed() throws Exception {
            return Objects.requireNonNullElse(next.call(of), Stages.DONE);
        }
    }
}
