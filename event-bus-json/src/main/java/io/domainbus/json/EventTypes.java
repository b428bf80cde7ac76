package io.domainbus.json;

import io.domainbus.EventName;
import io.domainbus.spi.LibraryEvents;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The registered event classes, and the names that they are stored under. Immutable. */
final class EventTypes {
    private final Map<Class<?>, String> names = new HashMap<>();
    private final Map<String, Class<?>> classes = new HashMap<>();

    EventTypes(List<Class<?>> roots) {
        roots.forEach(this::register);
        ServiceLoader.load(LibraryEvents.class, EventTypes.class.getClassLoader())
                .forEach(library -> library.types().forEach(this::register));
    }

    Set<Class<?>> all() {
        return names.keySet();
    }

    Map<String, Class<?>> byName() {
        return Collections.unmodifiableMap(classes);
    }

    String nameOf(Class<?> type) {
        String name = names.get(type);
        if (name == null) {
            throw new IllegalArgumentException(type.getName()
                    + " is not registered with the codec. Give it an @EventName and pass it to the codec's of(…).");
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
}
