package io.domainbus.json;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reaches an application's members with Jackson's rights. */
final class Access {
    private Access() {}

    /** A record whose package is exported but not open, as Domainbus's own are, is read through its accessor. */
    static MethodHandle getter(Field field, Binding binding) {
        Class<?> owner = field.getDeclaringClass();
        try {
            boolean closed = owner.isRecord() && !owner.getModule().isOpen(owner.getPackageName(), binding.jackson());
            return handle(closed ? owner.getMethod(field.getName()) : field, binding);
        } catch (NoSuchMethodException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    static MethodHandle handle(Member member, Binding binding) {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        try {
            binding.open(member);
            if (member instanceof Field field) {
                return lookup.unreflectGetter(field);
            }
            return member instanceof Method method
                    ? lookup.unreflect(method).asFixedArity()
                    : lookup.unreflectConstructor((Constructor<?>) member).asFixedArity();
        } catch (IllegalAccessException | IllegalArgumentException closed) {
            throw new Refusal(
                    "%s cannot be reached. Open its package to %s."
                            .formatted(member, binding.jackson().getName()),
                    closed);
        }
    }

    static Function<Object, @Nullable Object> asFunction(MethodHandle getter) {
        MethodHandle general = getter.asType(methodType(Object.class, Object.class));
        return owner -> {
            try {
                return (Object) general.invokeExact(owner);
            } catch (Throwable failure) {
                throw new IllegalStateException(failure);
            }
        };
    }
}
