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
    private static final MethodType CALL =
            MethodType.methodType(CompletionStage.class, Object.class, DomainEvent.class);

    private final Object subscriber;
    private final List<HandlerMethod> methods;

    /** Each takes the subscriber and the event, and returns the stage to await or null. */
    private final Map<Class<?>, MethodHandle> byEventClass = new ConcurrentHashMap<>();

    private MethodDispatch(Object subscriber, List<HandlerMethod> methods) {
        this.subscriber = subscriber;
        this.methods = methods;
    }

    static Handler of(Object subscriber, List<HandlerMethod> methods) {
        long async = methods.stream().filter(HandlerMethod::returnsStage).count();
        Handler.Kind kind =
                async == 0 ? Handler.Kind.BLOCKING : async == methods.size() ? Handler.Kind.ASYNC : Handler.Kind.MIXED;
        return new Handler(
                type -> methods.stream().anyMatch(method -> method.accepts(type)),
                kind,
                new MethodDispatch(subscriber, methods));
    }

    @Override
    public @Nullable CompletionStage<?> handle(DomainEvent event) throws Exception {
        MethodHandle call = byEventClass.get(event.getClass());
        if (call == null) {
            call = link(methodFor(event.getClass()));
            byEventClass.put(event.getClass(), call);
        }
        try {
            return (CompletionStage<?>) call.invokeExact(subscriber, event);
        } catch (Exception | Error e) {
            throw e;
        } catch (Throwable neither) {
            throw new UndeclaredThrowableException(neither);
        }
    }

    private HandlerMethod methodFor(Class<?> eventClass) {
        List<HandlerMethod> best = HandlerMethod.mostSpecific(methods, eventClass);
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
