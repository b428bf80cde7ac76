package io.domainbus.core.support;

import io.domainbus.AsyncEventHandler;
import io.domainbus.DomainEvent;
import io.domainbus.EventHandler;
import io.domainbus.support.Checks;
import io.domainbus.support.MethodReferences;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A subscription's handler, in the one shape that the engine calls.
 *
 * @param accepts which event classes it receives
 * @param kind where it runs
 * @param call the code itself
 */
public record Handler(Predicate<Class<?>> accepts, Kind kind, Call call) {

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

    @SuppressWarnings("unchecked") // routing has checked the type
    public static <E> Handler blocking(Class<E> type, EventHandler<? super E> handler) {
        MethodReferences.requireFinishedOnReturn(Checks.notNull(handler, "handler"), "use subscribeAsync");
        return new Handler(type::isAssignableFrom, Kind.BLOCKING, event -> {
            handler.handle((E) event);
            return null;
        });
    }

    public static <E> Handler async(Class<E> type, AsyncEventHandler<? super E> handler) {
        Checks.notNull(handler, "handler");
        return new Handler(type::isAssignableFrom, Kind.ASYNC, event -> requireStage(handler.handle(type.cast(event))));
    }

    public static <T> T requireStage(@Nullable T stage) {
        if (stage == null) {
            throw new NullPointerException("The handler returned null instead of a stage");
        }
        return stage;
    }
}
