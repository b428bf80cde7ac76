package io.domainbus.vertx;

import io.domainbus.EventNames;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** A {@code @Subscribe} method, with its event and return types as the subscriber's class sees them. */
record AnnotatedMethod(Method method, Class<?> eventType, Class<?> returnType) {
    boolean accepts(Class<?> type) {
        return eventType.isAssignableFrom(type);
    }

    boolean returnsStage() {
        return returnType != void.class;
    }

    /** Returns the methods that accept the type and that no other is more specific than: one, unless it is ambiguous. */
    static List<AnnotatedMethod> mostSpecific(List<AnnotatedMethod> methods, Class<?> type) {
        List<AnnotatedMethod> accepting =
                methods.stream().filter(each -> each.accepts(type)).toList();
        return accepting.stream()
                .filter(each -> accepting.stream()
                        .noneMatch(other -> other.eventType != each.eventType && each.accepts(other.eventType)))
                .toList();
    }

    static String ambiguity(List<AnnotatedMethod> rivals, Class<?> type) {
        return "%s are equally specific for %s: add a method that takes it"
                .formatted(list(rivals), EventNames.of(type));
    }

    static String list(List<AnnotatedMethod> methods) {
        return methods.stream().map(AnnotatedMethod::toString).collect(Collectors.joining(" and "));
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
