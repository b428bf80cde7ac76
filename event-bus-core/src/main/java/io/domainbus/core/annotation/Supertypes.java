package io.domainbus.core.annotation;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A class with all that it extends and implements, and the type arguments that it gives them. */
final class Supertypes {
    /** As cglib, Weld and most others name their subclasses, then Byte Buddy, then Quarkus. */
    private static final Pattern GENERATED = Pattern.compile("\\$\\$|\\$ByteBuddy\\$|_ClientProxy$");

    private final List<Class<?>> types = new ArrayList<>();
    private final Map<Type, Type> arguments = new HashMap<>();

    Supertypes(Class<?> type) {
        for (Type next = type; next != null; next = erase(next).getGenericSuperclass()) {
            add(next);
        }
        for (int i = 0; i < types.size(); i++) {
            for (Type implemented : types.get(i).getGenericInterfaces()) {
                add(implemented);
            }
        }
    }

    /** Tells a proxy, and what it extends for its own sake, from the type that the user wrote. */
    static boolean isGenerated(Class<?> type) {
        return GENERATED.matcher(type.getName()).find() || Proxy.class.isAssignableFrom(type);
    }

    /** Returns the class, its superclasses and then their interfaces, the nearest first. */
    List<Class<?>> nearestFirst() {
        return types;
    }

    /** Replaces a supertype's type variable with its argument, if it was given one. */
    Type resolve(Type type) {
        return arguments.getOrDefault(type, type);
    }

    Class<?> erase(Type type) {
        Type resolved = resolve(type);
        if (resolved instanceof ParameterizedType parameterized) {
            return (Class<?>) parameterized.getRawType();
        } else if (resolved instanceof TypeVariable<?> variable) {
            return erase(variable.getBounds()[0]);
        } else if (resolved instanceof GenericArrayType array) {
            return erase(array.getGenericComponentType()).arrayType();
        }
        return (Class<?>) resolved;
    }

    private void add(Type type) {
        Class<?> raw = erase(type);
        if (type instanceof ParameterizedType parameterized) {
            for (int i = 0; i < raw.getTypeParameters().length; i++) {
                arguments.put(raw.getTypeParameters()[i], resolve(parameterized.getActualTypeArguments()[i]));
            }
        }
        if (!types.contains(raw)) {
            types.add(raw);
        }
    }
}
