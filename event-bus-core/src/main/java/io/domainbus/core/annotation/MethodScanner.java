package io.domainbus.core.annotation;

import io.domainbus.DomainEvent;
import io.domainbus.Subscribe;
import io.domainbus.core.annotation.AnnotatedSubscriber.Access;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** Finds a class's {@code @Subscribe} methods, each override once, and reports what is wrong with any one of them. */
final class MethodScanner {
    private static final String SPRING_PROXY = "org.springframework.aop.SpringProxy";

    private final Class<?> type;
    private final Supertypes supertypes;
    private final Access access;
    private final Consumer<String> problems;

    MethodScanner(Class<?> type, Supertypes supertypes, Access access, Consumer<String> problems) {
        this.type = type;
        this.supertypes = supertypes;
        this.access = access;
        this.problems = problems;
    }

    /** Returns the methods whose event type is known, whatever else is wrong with them. */
    List<HandlerMethod> scan() {
        List<Method> annotated = supertypes.nearestFirst().stream()
                .flatMap(
                        each -> Arrays.stream(each.getDeclaredMethods()).sorted(Comparator.comparing(Method::toString)))
                .filter(method -> method.isAnnotationPresent(Subscribe.class) && !method.isSynthetic())
                .toList();
        if (annotated.isEmpty()) {
            problems.accept("it has no @Subscribe method"
                    + (Proxy.isProxyClass(type) ? " (an interface proxy has only those of its interfaces)" : ""));
        }
        List<HandlerMethod> methods = new ArrayList<>();
        for (int i = 0; i < annotated.size(); i++) {
            Method method = annotated.get(i);
            if (annotated.subList(0, i).stream().noneMatch(nearer -> overrides(nearer, method))) {
                checkCallable(method);
                Class<?> returnType = returnType(method);
                eventType(method).ifPresent(event -> methods.add(new HandlerMethod(method, event, returnType)));
            }
        }
        return List.copyOf(methods);
    }

    private boolean overrides(Method nearer, Method method) {
        return nearer.getName().equals(method.getName())
                && nearer.getDeclaringClass() != method.getDeclaringClass()
                && parameters(nearer).equals(parameters(method))
                && canOverride(nearer.getDeclaringClass(), method);
    }

    private List<Class<?>> parameters(Method method) {
        return Arrays.stream(method.getGenericParameterTypes())
                .<Class<?>>map(supertypes::erase)
                .toList();
    }

    private static boolean canOverride(Class<?> subclass, Method method) {
        int modifiers = method.getModifiers();
        Class<?> owner = method.getDeclaringClass();
        boolean samePackage = owner.getClassLoader() == subclass.getClassLoader()
                && owner.getPackageName().equals(subclass.getPackageName());
        return (modifiers & (Modifier.PRIVATE | Modifier.FINAL | Modifier.STATIC)) == 0
                && (samePackage || Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers));
    }

    private void checkCallable(Method method) {
        if (Modifier.isStatic(method.getModifiers())) {
            report(method, "is static");
        } else if (isForwardingProxy() && !canOverride(type, method)) {
            report(method, "cannot be overridden by the proxy, so it would run on the proxy's empty fields");
        }
        if (!method.trySetAccessible() && !access.open().test(method)) {
            Class<?> owner = method.getDeclaringClass();
            Module bus = access.module();
            report(
                    method,
                    "is in a package that %s does not open: add 'opens %s%s;' to its module-info"
                            .formatted(
                                    owner.getModule(),
                                    owner.getPackageName(),
                                    bus.isNamed() ? " to " + bus.getName() : ""));
        }
    }

    /** A proxy that stands for another object passes on even {@code toString}. A subclass that only adds advice does not. */
    private boolean isForwardingProxy() {
        return supertypes.nearestFirst().stream()
                        .anyMatch(each -> each.getName().equals(SPRING_PROXY))
                || (Supertypes.isGenerated(type)
                        && !Proxy.isProxyClass(type)
                        && Arrays.stream(type.getDeclaredMethods())
                                .anyMatch(each -> each.getName().equals("toString")));
    }

    private Class<?> returnType(Method method) {
        Class<?> returned = supertypes.erase(method.getGenericReturnType());
        if (returned == void.class
                || CompletionStage.class.isAssignableFrom(returned)
                || HandlerMethod.converterOf(returned).isPresent()) {
            return returned;
        }
        report(method, "returns " + returned.getTypeName() + ", not void, a CompletionStage or a Vert.x Future");
        return void.class;
    }

    private Optional<Class<?>> eventType(Method method) {
        if (method.getParameterCount() != 1) {
            report(method, "must take one parameter, the event, but takes " + method.getParameterCount());
            return Optional.empty();
        }
        Type event = supertypes.resolve(method.getGenericParameterTypes()[0]);
        if (method.getParameterTypes()[0] == List.class && event instanceof ParameterizedType list) {
            Type element = list.getActualTypeArguments()[0];
            event = supertypes.resolve(
                    element instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : element);
        }
        while (event instanceof TypeVariable<?> variable
                && variable.getGenericDeclaration().equals(method)
                && variable.getBounds().length == 1) {
            event = supertypes.resolve(variable.getBounds()[0]);
        }
        if (event instanceof TypeVariable) {
            report(method, "takes the type variable " + event + ", which is unknown at run time: fix it in a subclass");
        } else if (!DomainEvent.class.isAssignableFrom(supertypes.erase(event))) {
            report(method, "takes " + event.getTypeName() + ", which is not a DomainEvent");
        } else if (event instanceof ParameterizedType parameterized && !hasOnlyWildcards(parameterized)) {
            report(method, "takes the parameterized type " + event.getTypeName() + ", but events are routed by class");
        } else {
            return Optional.of(supertypes.erase(event));
        }
        return Optional.empty();
    }

    private static boolean hasOnlyWildcards(ParameterizedType type) {
        return Arrays.stream(type.getActualTypeArguments())
                .allMatch(argument -> argument instanceof WildcardType wildcard
                        && wildcard.getLowerBounds().length == 0
                        && wildcard.getUpperBounds()[0] == Object.class);
    }

    private void report(Method method, String problem) {
        problems.accept(HandlerMethod.describe(method) + " " + problem);
    }
}
