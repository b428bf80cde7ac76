package io.domainbus.core.annotation;

import io.domainbus.DomainEvent;
import io.domainbus.EventBusException;
import io.domainbus.core.support.Handler;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Calls the most specific of a subscriber's methods for each event. It is found once for each class of event. */
final class MethodDispatch implements Handler.Call {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MethodType CALL = MethodType.methodType(CompletionStage.class, Object.class, Object.class);

    private final Object subscriber;
    private final List<HandlerMethod> methods;

    private final Map<Class<?>, List<HandlerMethod>> candidates = new ConcurrentHashMap<>();
    private final Map<Class<?>, Link> byEventClass = new ConcurrentHashMap<>();

    /** The handle takes the subscriber and the method's argument, and returns the stage to await or null. */
    private record Link(MethodHandle handle, boolean takesBatch) {}

    private MethodDispatch(Object subscriber, List<HandlerMethod> methods) {
        this.subscriber = subscriber;
        this.methods = methods;
    }

    static Handler of(Object subscriber, List<HandlerMethod> methods) {
        long async = methods.stream().filter(HandlerMethod::returnsStage).count();
        Handler.Kind kind =
                async == 0 ? Handler.Kind.BLOCKING : async == methods.size() ? Handler.Kind.ASYNC : Handler.Kind.MIXED;
        MethodDispatch dispatch = new MethodDispatch(subscriber, methods);
        return new Handler(
                type -> methods.stream().anyMatch(method -> method.accepts(type)),
                kind,
                dispatch,
                methods.stream().anyMatch(HandlerMethod::takesBatch)
                        ? new Handler.Batching(dispatch::batchMethodFor, dispatch::handleAll)
                        : null);
    }

    @Override
    public @Nullable CompletionStage<?> handle(DomainEvent event) throws Exception {
        Link link = linkFor(event);
        return call(link, link.takesBatch ? List.of(event) : event);
    }

    private @Nullable CompletionStage<?> handleAll(List<DomainEvent> events) throws Exception {
        return call(linkFor(events.get(0)), events);
    }

    private @Nullable HandlerMethod batchMethodFor(Class<?> eventClass) {
        List<HandlerMethod> best = candidatesFor(eventClass);
        return best.size() == 1 && best.get(0).takesBatch() ? best.get(0) : null;
    }

    private List<HandlerMethod> candidatesFor(Class<?> eventClass) {
        return candidates.computeIfAbsent(eventClass, type -> HandlerMethod.mostSpecific(methods, type));
    }

    private Link linkFor(DomainEvent event) throws ReflectiveOperationException {
        Link link = byEventClass.get(event.getClass());
        if (link == null) {
            HandlerMethod method = methodFor(event.getClass());
            link = new Link(link(method), method.takesBatch());
            byEventClass.put(event.getClass(), link);
        }
        return link;
    }

    private @Nullable CompletionStage<?> call(Link link, Object argument) throws Exception {
        try {
            return (CompletionStage<?>) link.handle.invokeExact(subscriber, argument);
        } catch (Exception | Error e) {
            throw e;
        } catch (Throwable neither) {
            throw new UndeclaredThrowableException(neither);
        }
    }

    private HandlerMethod methodFor(Class<?> eventClass) {
        List<HandlerMethod> best = candidatesFor(eventClass);
        if (best.size() > 1) {
            throw new EventBusException(HandlerMethod.ambiguity(best, eventClass));
        }
        return best.get(0);
    }

    /** Adapting a void method to {@code CALL} makes it return null, which is "done". */
    private static MethodHandle link(HandlerMethod method) throws ReflectiveOperationException {
        MethodHandle call = LOOKUP.unreflect(method.method());
        if (method.returnsStage()) {
            MethodHandle notNull = LOOKUP.findStatic(Handler.class, "requireStage", MethodType.genericMethodType(1));
            call = then(call, notNull);
            Optional<Method> converter = HandlerMethod.converterOf(method.returnType());
            call = converter.isPresent()
                    ? then(call, MethodHandles.publicLookup().unreflect(converter.get()))
                    : call;
        }
        return call.asType(CALL);
    }

    private static MethodHandle then(MethodHandle call, MethodHandle next) {
        return MethodHandles.filterReturnValue(
                call.asType(call.type().changeReturnType(next.type().parameterType(0))), next);
    }
}
