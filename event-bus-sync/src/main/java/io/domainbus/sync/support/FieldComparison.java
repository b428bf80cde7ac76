package io.domainbus.sync.support;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares two values by their fields that are not transient, since an {@code equals} may look only at an id. Only a
 * class of the JDK, or one whose module hides its fields, is left to its {@code equals}. Used once, by one thread.
 */
public final class FieldComparison {
    /** The pairs that have been met, which ends a cycle. */
    private final IdentityHashMap<Object, Object> paired = new IdentityHashMap<>();

    public boolean same(@Nullable Object value, @Nullable Object other) {
        if (value == other || value == null || other == null) {
            return value == other;
        } else if (value instanceof Set<?> set && other instanceof Set<?> others) {
            Map<@Nullable Object, @Nullable Object> twins = new HashMap<>();
            others.forEach(each -> twins.put(each, each));
            return set.size() == others.size() && set.stream().allMatch(each -> same(each, twins.get(each)));
        } else if (value instanceof Collection<?> elements && other instanceof Collection<?> others) {
            Iterator<?> twins = others.iterator();
            return elements.size() == others.size() && elements.stream().allMatch(each -> same(each, twins.next()));
        } else if (value instanceof Map<?, ?> map && other instanceof Map<?, ?> others) {
            return same(map.keySet(), others.keySet())
                    && map.keySet().stream().allMatch(key -> same(map.get(key), others.get(key)));
        } else if (value instanceof Object[] array && other instanceof Object[] others) {
            return same(Arrays.asList(array), Arrays.asList(others));
        } else if (value instanceof Optional<?> optional && other instanceof Optional<?> twin) {
            return same(optional.orElse(null), twin.orElse(null));
        }
        List<Field> fields = fieldsOf(value.getClass());
        return fields == null
                ? Objects.deepEquals(value, other)
                : value.getClass() == other.getClass() && sameIn(fields, value, other);
    }

    private boolean sameIn(List<Field> fields, Object value, Object other) {
        if (paired.put(value, other) == other) {
            return true;
        }
        try {
            for (Field field : fields) {
                if (!same(field.get(value), field.get(other))) {
                    return false;
                }
            }
            return true;
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** Returns null if some of the class's state is out of reach. */
    private static @Nullable List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> each = type; each != Object.class && each != Record.class; each = each.getSuperclass()) {
            if (each.isArray() || each.getName().startsWith("java.")) {
                return null;
            }
            Arrays.stream(each.getDeclaredFields())
                    .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                    .filter(field -> !field.isSynthetic())
                    .forEach(fields::add);
        }
        return fields.stream().allMatch(Field::trySetAccessible) ? fields : null;
    }
}
