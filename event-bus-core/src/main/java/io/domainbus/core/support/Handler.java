package io.domainbus.core.support;

import io.domainbus.AsyncEventHandler;
import io.domainbus.BatchHandler;
import io.domainbus.DomainEvent;
import io.domainbus.EventHandler;
import io.domainbus.OnceRunner;
import io.domainbus.SubscriptionOptions;
import io.domainbus.support.Checks;
import io.domainbus.support.MethodReferences;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A subscription's handler, in the one shape that the engine calls.
 *
 * @param accepts which event classes it receives
 * @param kind where it runs
 * @param call the code itself
 * @param batching null unless it takes several events in a call
 */
public record Handler(
        Predicate<Class<?>> accepts,
        Kind kind,
        Call call,
        @Nullable Batching batching) {

    /** Where a handler runs, and whether it is done on return. */
    public enum Kind {
        /** Runs on a worker, and never returns a stage. */
        BLOCKING,
        /** Runs on an event loop, and returns a stage. */
        ASYNC,
        /** Runs on a worker, and may return a stage. */
        MIXED
    }

    /** A handler's code. */
    @FunctionalInterface
    public interface Call {
        /** Returns the stage to await, or null if the event is handled. */
        @Nullable
        CompletionStage<?> handle(DomainEvent event) throws Exception;
    }

    /**
     * How a handler takes batches.
     *
     * @param groupOf events share a call only if their classes have the same group; null is a call for each
     */
    public record Batching(Function<Class<?>, @Nullable Object> groupOf, BatchCall call) {}

    /** As {@link Call}, for a batch. */
    @FunctionalInterface
    public interface BatchCall {
        @Nullable
        CompletionStage<?> handle(List<DomainEvent> events) throws Exception;
    }

    @SuppressWarnings("unchecked") // routing has checked the type
    public static <E> Handler batch(Class<E> type, BatchHandler<E> handler) {
        MethodReferences.requireFinishedOnReturn(Checks.notNull(handler, "handler"), "wait for it in the handler");
        BatchCall call = events -> {
            handler.handle((List<E>) events);
            return null;
        };
        return new Handler(
                type::isAssignableFrom,
                Kind.BLOCKING,
                event -> call.handle(List.of(event)),
                new Batching(any -> type, call));
    }

    @SuppressWarnings("unchecked") // routing has checked the type
    public static <E> Handler blocking(Class<E> type, EventHandler<? super E> handler) {
        MethodReferences.requireFinishedOnReturn(Checks.notNull(handler, "handler"), "use subscribeAsync");
        return new Handler(
                type::isAssignableFrom,
                Kind.BLOCKING,
                event -> {
                    handler.handle((E) event);
                    return null;
                },
                null);
    }

    public static <E> Handler async(Class<E> type, AsyncEventHandler<? super E> handler) {
        Checks.notNull(handler, "handler");
        return new Handler(
                type::isAssignableFrom, Kind.ASYNC, event -> requireStage(handler.handle(type.cast(event))), null);
    }

    /** Returns this handler, behind the runner that makes it take effect once if the options have one. */
    public Handler under(SubscriptionOptions options) {
        OnceRunner runner = options.once().orElse(null);
        if (runner == null) {
            return this;
        }
        if (options.name().isEmpty()) {
            throw new IllegalArgumentException("A handler that takes effect once needs a name to keep its marks under");
        }
        if (kind != Kind.BLOCKING) {
            throw new IllegalArgumentException("Subscription '" + options.name().orElseThrow()
                    + "' cannot take effect once: its handler returns a stage, which outlasts the transaction");
        }
        Call each = event -> {
            runner.run(options, List.of(event), fresh -> call.handle(event));
            return null;
        };
        Batching several = batching;
        return new Handler(
                accepts,
                kind,
                each,
                several == null
                        ? null
                        : new Batching(several.groupOf, events -> {
                            runner.run(options, events, fresh -> several.call.handle(fresh));
                            return null;
                        }));
    }

    public static <T> T requireStage(@Nullable T stage) {
        if (stage == null) {
            throw new NullPointerException("The handler returned null instead of a stage");
        }
        return stage;
    }
}
