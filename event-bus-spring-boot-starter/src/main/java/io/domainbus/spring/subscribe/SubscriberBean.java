package io.domainbus.spring.subscribe;

import io.domainbus.DomainEvent;
import io.domainbus.EventSubscriber;
import io.domainbus.Subscribe;
import io.domainbus.spring.diagnostics.StartupMistake;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** A bean that has {@link EventSubscriber} or a {@link Subscribe} method, by the class that the user wrote. */
public record SubscriberBean(String beanName, Class<?> type) {

    /** Finds them without making any bean. */
    public static List<SubscriberBean> findAll(ConfigurableListableBeanFactory beans) {
        List<SubscriberBean> found = new ArrayList<>();
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type =
                    ScopedProxyUtils.isScopedTarget(name) ? null : AutoProxyUtils.determineTargetClass(beans, name);
            if (type != null && isSubscriber(type)) {
                found.add(new SubscriberBean(name, ClassUtils.getUserClass(type)));
            }
        }
        return found;
    }

    public static boolean isSubscriber(Class<?> type) {
        try {
            return !type.getName().startsWith("org.springframework.")
                    && (AnnotationUtils.findAnnotation(type, EventSubscriber.class) != null
                            || !methodsOf(type).isEmpty());
        } catch (IllegalStateException | LinkageError absentClass) {
            return false; // as with some other library's bean, whose methods name an optional dependency
        }
    }

    /** Returns the types that its methods take, as far as they are events. */
    public Stream<Class<? extends DomainEvent>> eventTypes() {
        return methods().stream()
                .filter(method -> method.getParameterCount() == 1)
                .map(method -> ResolvableType.forMethodParameter(method, 0, type))
                .map(taken -> (taken.toClass() == List.class ? taken.getGeneric() : taken).toClass())
                .filter(DomainEvent.class::isAssignableFrom)
                .map(event -> event.asSubclass(DomainEvent.class));
    }

    Set<Method> methods() {
        return methodsOf(type);
    }

    /** Refuses a method that takes a class of events which cannot be stored, and so would never be called. */
    public void requireAmong(List<Class<? extends DomainEvent>> stored) {
        for (Class<?> taken : eventTypes().toList()) {
            if (!Modifier.isAbstract(taken.getModifiers()) && stored.stream().noneMatch(taken::isAssignableFrom)) {
                throw mistake(
                        "takes " + taken.getName() + ", which cannot be stored",
                        "Give the event a name, as in @EventName(\"order.placed\").");
            }
        }
    }

    StartupMistake mistake(String problem, String action) {
        return new StartupMistake("The subscriber '%s' (%s) %s.".formatted(beanName, type.getName(), problem), action);
    }

    private static Set<Method> methodsOf(Class<?> type) {
        ReflectionUtils.MethodFilter subscribing =
                method -> AnnotatedElementUtils.hasAnnotation(method, Subscribe.class);
        return MethodIntrospector.selectMethods(type, subscribing);
    }
}
