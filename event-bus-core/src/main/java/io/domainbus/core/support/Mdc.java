package io.domainbus.core.support;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.slf4j.spi.MDCAdapter;

/**
 * Carries the MDC from one thread to another. SLF4J can only copy it, but Logback keeps a snapshot that stays the same object
 * until the MDC changes. With that, an unchanged MDC costs no allocation on either thread. An instance is for one thread.
 */
public final class Mdc {
    private static final MethodHandle SNAPSHOT = findSnapshot();

    private @Nullable Map<String, String> wanted;
    private @Nullable Map<String, String> inPlace;

    /** Returns the calling thread's entries, which must not be changed, or null if it has none. */
    @SuppressWarnings("unchecked")
    static @Nullable Map<String, String> snapshot() {
        try {
            Map<String, String> entries = (Map<String, String>) SNAPSHOT.invokeExact();
            return entries == null || entries.isEmpty() ? null : entries;
        } catch (RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable impossible) {
            throw new LinkageError("The MDC cannot be read", impossible);
        }
    }

    /** Gives the calling thread these entries and no others, whatever has been done to its MDC since the last call. */
    @SuppressWarnings("ReferenceEquality") // a snapshot is the same object while it is unchanged
    public void set(@Nullable Map<String, String> entries) {
        if (entries == null) {
            MDC.clear();
        } else if (entries != wanted || snapshot() != inPlace) {
            MDC.setContextMap(entries);
            wanted = entries;
            inPlace = snapshot();
        }
    }

    /** Older versions of Logback have the same method, but it returns the live map. */
    private static boolean keepsSnapshot(Class<?> adapter) {
        return adapter.getName().equals("ch.qos.logback.classic.util.LogbackMDCAdapter")
                && Stream.of(adapter.getDeclaredFields())
                        .anyMatch(field -> field.getName().equals("readOnlyThreadLocalMap"));
    }

    private static MethodHandle findSnapshot() {
        MDCAdapter adapter = MDC.getMDCAdapter();
        MethodType type = MethodType.methodType(Map.class);
        try {
            return keepsSnapshot(adapter.getClass())
                    ? MethodHandles.publicLookup().bind(adapter, "getPropertyMap", type)
                    : MethodHandles.publicLookup().findStatic(MDC.class, "getCopyOfContextMap", type);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("The MDC cannot be read", failure);
        }
    }
}
