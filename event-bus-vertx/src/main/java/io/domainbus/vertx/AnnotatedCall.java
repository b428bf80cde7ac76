package io.domainbus.vertx;

import io.domainbus.DomainEvent;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A template, never used as it stands: {@link AnnotatedDispatch} defines a hidden copy for each subscriber class. The
 * JIT compiler inlines a method handle only if it is a constant, and in its own copy each handle is a static final.
 * Unlike {@code LambdaMetafactory}, this works when the subscriber is in another module or class loader.
 */
final class AnnotatedCall implements Handler.Call {
    private static final MethodHandle DISPATCH = classData();

    private final Object subscriber;

    AnnotatedCall(Object subscriber) {
        this.subscriber = subscriber;
    }

    @Override
    public @Nullable CompletionStage<?> handle(DomainEvent event) throws Exception {
        try {
            return (CompletionStage<?>) DISPATCH.invokeExact(subscriber, event);
        } catch (Exception | Error e) {
            throw e;
        } catch (Throwable neither) {
            throw new UndeclaredThrowableException(neither);
        }
    }

    private static MethodHandle classData() {
        try {
            return MethodHandles.classData(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, MethodHandle.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("A class can read its own class data", e);
        }
    }
}
