package io.domainbus.spring.subscribe;

import io.domainbus.support.TimedAttempt;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.interceptor.DefaultTransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** The {@code @Transactional} methods of one subscriber, and the proxy that begins their transactions. */
record TransactionalMethods(
        SubscriberBean subscriber, @Nullable Advised proxy, Map<Method, TransactionAttribute> attributes) {
    private static final Set<Integer> JOINING = Set.of(
            TransactionDefinition.PROPAGATION_REQUIRED,
            TransactionDefinition.PROPAGATION_SUPPORTS,
            TransactionDefinition.PROPAGATION_MANDATORY,
            TransactionDefinition.PROPAGATION_NESTED);

    static TransactionalMethods of(SubscriberBean subscriber, Object bean) {
        for (Object layer = bean; layer instanceof Advised proxy; layer = AopProxyUtils.getSingletonTarget(layer)) {
            for (Advisor advisor : proxy.getAdvisors()) {
                if (advisor.getAdvice() instanceof TransactionInterceptor interceptor) {
                    TransactionAttributeSource source =
                            Objects.requireNonNull(interceptor.getTransactionAttributeSource());
                    Map<Method, TransactionAttribute> attributes = new LinkedHashMap<>();
                    subscriber
                            .methods()
                            .forEach(method -> attributes.computeIfAbsent(
                                    method, unused -> source.getTransactionAttribute(method, subscriber.type())));
                    return new TransactionalMethods(subscriber, proxy, attributes);
                }
            }
        }
        return new TransactionalMethods(subscriber, null, Map.of());
    }

    /** Spring would commit after a checked exception, and after a timeout that the method has ignored. Each retry would commit again. */
    void rollBackFailedAttempts() {
        for (Method method : attributes.keySet()) {
            if (method.getReturnType() != void.class) {
                throw subscriber.mistake(
                        "has the transactional method " + method.getName()
                                + ", which would commit before its stage has ended",
                        "Make the method void, and wait in it for its work.");
            }
        }
        if (proxy != null && !attributes.isEmpty()) {
            proxy.addAdvice(
                    (MethodInterceptor) call -> isHandler(call.getMethod()) ? proceedOrRollBack(call) : call.proceed());
        }
    }

    /** Returns the transaction that holds the marks, and that the methods join. Spring ignores what a joining method asks for. */
    TransactionAttribute forOnce() {
        if (!attributes.values().stream().allMatch(each -> JOINING.contains(each.getPropagationBehavior()))) {
            throw subscriber.mistake(
                    "has once = true, but a method leaves the transaction that holds its mark",
                    "Take the propagation out of its @Transactional. The handler has a new transaction anyway.");
        }
        DefaultTransactionAttribute shared =
                new DefaultTransactionAttribute(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        shared.setName(subscriber.type().getName());
        common(TransactionAttribute::getIsolationLevel).ifPresent(shared::setIsolationLevel);
        common(TransactionAttribute::getTimeout).ifPresent(shared::setTimeout);
        common(each -> Objects.toString(each.getQualifier(), "")).ifPresent(shared::setQualifier);
        return shared;
    }

    private <T> Optional<T> common(Function<TransactionAttribute, T> setting) {
        return attributes.values().stream().map(setting).distinct().reduce((one, other) -> {
            throw subscriber.mistake(
                    "has once = true, but its methods differ in their isolation, timeout or transaction manager",
                    "Put one @Transactional on the class, or split the subscriber.");
        });
    }

    private boolean isHandler(Method called) {
        return attributes.containsKey(AopUtils.getMostSpecificMethod(called, subscriber.type()));
    }

    private static @Nullable Object proceedOrRollBack(MethodInvocation call) throws Throwable {
        try {
            Object result = call.proceed();
            TimedAttempt.secureCurrent();
            return result;
        } catch (Throwable failure) {
            TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
            throw failure;
        }
    }
}
