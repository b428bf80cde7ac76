package io.domainbus.vertx;

import static java.lang.invoke.MethodType.methodType;

import io.domainbus.DomainEvent;
import io.domainbus.EventBusException;
import io.domainbus.EventNames;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Compiles a subscriber class's methods into the chain of {@code instanceof} tests that one would write by hand. */
final class AnnotatedDispatch {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MethodType CALL = methodType(CompletionStage.class, Object.class, DomainEvent.class);

    private final Constructor<?> newCall;

    AnnotatedDispatch(List<AnnotatedMethod> methods) {
        try (InputStream template = AnnotatedCall.class.getResourceAsStream("AnnotatedCall.class")) {
            byte[] bytes = Objects.requireNonNull(template).readAllBytes();
            newCall = LOOKUP.defineHiddenClassWithClassData(bytes, chain(methods), true)
                    .lookupClass()
                    .getDeclaredConstructor(Object.class);
        } catch (IOException | ReflectiveOperationException e) {
            throw new EventBusException("Cannot link " + AnnotatedMethod.list(methods), e);
        }
    }

    Handler.Call bindTo(Object subscriber) {
        try {
            return (Handler.Call) newCall.newInstance(subscriber);
        } catch (ReflectiveOperationException e) {
            throw new EventBusException("Cannot link " + subscriber.getClass().getName(), e);
        }
    }

    /** Builds from the last test to the first, so that a subtype is tested before its supertypes. */
    private static MethodHandle chain(List<AnnotatedMethod> methods) throws ReflectiveOperationException {
        List<AnnotatedMethod> generalFirst = methods.stream()
                .sorted(Comparator.comparingLong(method -> methods.stream()
                        .filter(other -> other.accepts(method.eventType()))
                        .count()))
                .toList();
        MethodHandle refuse = LOOKUP.findStatic(
                        AnnotatedDispatch.class, "refuse", CALL.insertParameterTypes(0, List.class))
                .bindTo(methods);
        MethodHandle chain = refuse;
        for (int i = 0; i < generalFirst.size(); i++) {
            AnnotatedMethod method = generalFirst.get(i);
            MethodHandle call = invoker(method);
            for (AnnotatedMethod testedLater : generalFirst.subList(0, i)) {
                if (mayTie(method, testedLater)) {
                    call = ifAccepts(testedLater, refuse, call);
                }
            }
            chain = ifAccepts(method, call, chain);
        }
        return chain;
    }

    private static boolean mayTie(AnnotatedMethod method, AnnotatedMethod other) {
        return !other.accepts(method.eventType())
                && (canImplement(method.eventType(), other.eventType())
                        || canImplement(other.eventType(), method.eventType()));
    }

    private static boolean canImplement(Class<?> type, Class<?> other) {
        return other.isInterface() && !Modifier.isFinal(type.getModifiers());
    }

    private static MethodHandle ifAccepts(AnnotatedMethod method, MethodHandle then, MethodHandle otherwise)
            throws ReflectiveOperationException {
        MethodHandle isInstance = LOOKUP.findVirtual(Class.class, "isInstance", methodType(boolean.class, Object.class))
                .bindTo(method.eventType())
                .asType(methodType(boolean.class, DomainEvent.class));
        return MethodHandles.guardWithTest(MethodHandles.dropArguments(isInstance, 0, Object.class), then, otherwise);
    }

    /** Adapting a void method to {@code CALL} makes it return null, which is "done". */
    private static MethodHandle invoker(AnnotatedMethod method) throws ReflectiveOperationException {
        MethodHandle invoker = LOOKUP.unreflect(method.method());
        if (!method.returnsStage()) {
            return invoker.asType(CALL);
        }
        MethodHandle toStage =
                LOOKUP.findStatic(AnnotatedDispatch.class, "toStage", methodType(CompletionStage.class, Object.class));
        return MethodHandles.filterReturnValue(invoker.asType(CALL.changeReturnType(Object.class)), toStage);
    }

    static CompletionStage<?> toStage(@Nullable Object returned) {
        return returned instanceof Future<?> future
                ? future.toCompletionStage()
                : Handler.requireStage((CompletionStage<?>) returned);
    }

    static CompletionStage<?> refuse(List<AnnotatedMethod> methods, Object subscriber, DomainEvent event) {
        List<AnnotatedMethod> best = AnnotatedMethod.mostSpecific(methods, event.getClass());
        throw new EventBusException(
                best.isEmpty()
                        ? subscriber.getClass().getName() + " has no @Subscribe method for " + EventNames.of(event)
                        : AnnotatedMethod.ambiguity(best, event.getClass()));
    }
}
