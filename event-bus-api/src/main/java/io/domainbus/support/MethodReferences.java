package io.domainbus.support;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks at the method behind a handler such as {@code mailer::send}, which Java reveals if the handler is serializable. */
public final class MethodReferences {
    /** By name, since most of these libraries are absent. */
    private static final Set<String> PENDING_RESULTS = Set.of(
            "java.util.concurrent.CompletionStage",
            "java.util.concurrent.Future",
            "java.util.concurrent.Flow$Publisher",
            "org.reactivestreams.Publisher",
            "io.vertx.core.Future",
            "io.smallrye.mutiny.Uni",
            "io.reactivex.rxjava3.core.Single",
            "io.reactivex.rxjava3.core.Maybe",
            "io.reactivex.rxjava3.core.Completable");

    private MethodReferences() {}

    /** Refuses a handler whose method returns before its work is done, with a result that nobody would look at. */
    public static void requireFinishedOnReturn(Serializable handler, String remedy) {
        SerializedLambda reference = handler.getClass().isHidden() ? describe(handler) : null;
        if (reference == null) {
            return;
        }
        Class<?> result = MethodType.fromMethodDescriptorString(
                        reference.getImplMethodSignature(), handler.getClass().getClassLoader())
                .returnType();
        if (isPending(result)) {
            throw new IllegalArgumentException(
                    "The handler %s::%s returns a %s, which would be thrown away, so that a failure would count as handled: %s"
                            .formatted(
                                    reference.getImplClass().replace('/', '.'),
                                    reference.getImplMethodName(),
                                    result.getName(),
                                    remedy));
        }
    }

    private static boolean isPending(@Nullable Class<?> type) {
        return type != null
                && (PENDING_RESULTS.contains(type.getName())
                        || isPending(type.getSuperclass())
                        || Arrays.stream(type.getInterfaces()).anyMatch(MethodReferences::isPending));
    }

    /** Serialization may ask a lambda for its description in any module, as reflection may not. Nothing is written. */
    private static @Nullable SerializedLambda describe(Serializable handler) {
        try (Describer describer = new Describer()) {
            describer.writeObject(handler);
            return describer.description;
        } catch (IOException notALambda) {
            return null;
        }
    }

    private static final class Describer extends ObjectOutputStream {
        @Nullable
        SerializedLambda description;

        Describer() throws IOException {
            super(OutputStream.nullOutputStream());
            enableReplaceObject(true);
        }

        @Override
        protected @Nullable Object replaceObject(Object object) {
            description = object instanceof SerializedLambda lambda ? lambda : null;
            return null;
        }
    }
}
