package io.domainbus.core.annotation;

import io.domainbus.spi.EventNames;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;

/** A {@code @Subscribe} method, with its event and return types as the subscriber's class sees them. */
record HandlerMethod(Method method, Class<?> eventType, Class<?> returnType) {
    boolean accepts(Class<?> type) {
        return eventType.isAssignableFrom(type);
    }

    boolean takesBatch() {
        return method.getParameterTypes()[0] == List.class;
    }

    boolean returnsStage() {
        return returnType != void.class;
    }

    /** Returns how another library's result, such as a Vert.x {@code Future}, becomes a stage, unless it is one. */
    static Optional<Method> converterOf(Class<?> returnType) {
        return Arrays.stream(returnType.getMethods())
                .filter(each -> each.getName().equals("toCompletionStage")
                        && each.getParameterCount() == 0
                        && CompletionStage.class.isAssignableFrom(each.getReturnType())
                        && !CompletionStage.class.isAssignableFrom(returnType))
                .findAny();
    }

    /** Returns the methods that accept the type and that no other is more specific than: one, unless it is ambiguous. */
    static List<HandlerMethod> mostSpecific(List<HandlerMethod> methods, Class<?> type) {
        List<HandlerMethod> accepting =
                methods.stream().filter(each -> each.accepts(type)).toList();
        return accepting.stream()
                .filter(each -> accepting.stream()
                        .noneMatch(other -> other.eventType != each.eventType && each.accepts(other.eventType)))
                .toList();
    }

    static String ambiguity(List<HandlerMethod> rivals, Class<?> type) {
        return "%s are equally specific for %s: add a method that takes it"
                .formatted(list(rivals), EventNames.of(type));
    }

    static String list(List<HandlerMethod> methods) {
        return methods.stream().map(HandlerMethod::toString).collect(Collectors.joining(" and "));
    }

    static String describe(Method method) {
        return Arrays.stream(method.getParameterTypes())
                .map(EventNames::of)
                .collect(Collectors.joining(
                        ", ", EventNames.of(method.getDeclaringClass()) + "." + method.getName() + "(", ")"));
    }

    @Override
    public String toString() {
        return describe(method);
    }
}
