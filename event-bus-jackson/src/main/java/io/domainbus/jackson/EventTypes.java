package io.domainbus.jackson;

import io.domainbus.EventName;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The registered event classes, and the names that they are stored under. Immutable. */
final class EventTypes {
    /** The library's own events, known whenever their module is present: they reach outboxes and dead-letter queues. */
    private static final List<String> BUILT_IN =
            List.of("io.domainbus.sync.BatchApplied", "io.domainbus.sync.SyncFailed");

    private final Map<Class<?>, String> names = new HashMap<>();
    private final Map<String, Class<?>> classes = new HashMap<>();

    EventTypes(List<Class<?>> roots) {
        roots.forEach(this::register);
        BUILT_IN.forEach(this::registerIfPresent);
    }

    String nameOf(Class<?> type) {
        String name = names.get(type);
        if (name == null) {
            throw new IllegalArgumentException(type.getName()
                    + " is not registered with the codec. Give it an @EventName and pass it to JacksonEventCodec.of.");
        }
        return name;
    }

    @Nullable
    Class<?> named(String name) {
        return classes.get(name);
    }

    private void register(Class<?> type) {
        if (!Modifier.isAbstract(type.getModifiers())) {
            registerConcrete(type);
        } else if (!type.isSealed()) {
            throw new IllegalArgumentException(type.getName()
                    + " is abstract and not sealed, so its subtypes cannot be found. Register each of them.");
        }
        if (type.isSealed()) {
            Arrays.stream(type.getPermittedSubclasses()).forEach(this::register);
        }
    }

    private void registerConcrete(Class<?> type) {
        EventName name = type.getAnnotation(EventName.class);
        if (name == null) {
            throw new IllegalArgumentException(type.getName() + " needs an @EventName to be stored under");
        }
        names.put(type, name.value());
        claim(name.value(), type);
        Arrays.stream(name.formerly()).forEach(former -> claim(former, type));
    }

    private void claim(String name, Class<?> type) {
        Class<?> other = classes.putIfAbsent(Checks.notBlank(name, "The @EventName of " + type.getName()), type);
        if (other != null && other != type) {
            throw new IllegalArgumentException("The event name '%s' belongs to both %s and %s"
                    .formatted(Text.line(name), other.getName(), type.getName()));
        }
    }

    private void registerIfPresent(String className) {
        try {
            register(Class.forName(className));
        } catch (ClassNotFoundException absent) {
            // The application does not use that module.
        }
    }
}
