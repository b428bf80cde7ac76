package io.domainbus.json;

import static java.lang.invoke.MethodHandles.constant;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.explicitCastArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Does to a record what storing does, without the JSON: passes its accessors' results to its constructor. Either may
 * have been written by hand, which reflection does not show. The steps are joined into one method handle, so that the
 * JIT compiler removes nearly all of them where neither was.
 */
final class Rebuild {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private final Binding binding;
    private final MethodHandle keeps;

    Rebuild(Class<?> type, Binding binding, Comparison comparison) {
        this.binding = binding;
        try {
            MethodHandle sameFields = answer(true, type);
            for (Field field : Classes.state(type)) {
                MethodHandle getter = handle(field);
                MethodHandle sameField = filterArguments(equality(field.getType(), comparison), 0, getter, getter);
                sameFields = guardWithTest(sameField, sameFields, answer(false, type));
            }
            MethodHandle sameAsCopy = filterArguments(sameFields, 1, copier(type));
            keeps = permuteArguments(sameAsCopy, methodType(boolean.class, type), 0, 0)
                    .asType(methodType(boolean.class, Object.class));
        } catch (ReflectiveOperationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** Returns whether the rebuilt record has the same fields. */
    boolean keeps(Object record) {
        try {
            return (boolean) keeps.invokeExact(record);
        } catch (Throwable refused) { // reading it back will fail too, and say why
            return false;
        }
    }

    Function<Object, @Nullable Object> accessor(RecordComponent component) {
        MethodHandle accessor = handle(component.getAccessor()).asType(methodType(Object.class, Object.class));
        return record -> {
            try {
                return (Object) accessor.invokeExact(record);
            } catch (Throwable failure) {
                throw new IllegalStateException(failure);
            }
        };
    }

    private MethodHandle copier(Class<?> type) throws NoSuchMethodException {
        RecordComponent[] components = type.getRecordComponents();
        MethodHandle constructor = handle(type.getDeclaredConstructor(
                Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new)));
        MethodHandle[] accessors = Arrays.stream(components)
                .map(component -> handle(component.getAccessor()))
                .toArray(MethodHandle[]::new);
        return permuteArguments(
                filterArguments(constructor, 0, accessors), methodType(type, type), new int[components.length]);
    }

    private MethodHandle handle(Member member) {
        binding.open(member);
        try {
            if (member instanceof Field field) {
                return LOOKUP.unreflectGetter(field);
            }
            return member instanceof Method method
                    ? LOOKUP.unreflect(method).asFixedArity()
                    : LOOKUP.unreflectConstructor((Constructor<?>) member).asFixedArity();
        } catch (IllegalAccessException closed) {
            throw new Refusal(member + " cannot be reached. Open its package to Jackson.", closed);
        }
    }

    private static MethodHandle equality(Class<?> type, Comparison comparison) throws ReflectiveOperationException {
        Class<?> wide = type == float.class || type == double.class ? double.class : long.class;
        MethodHandle same = type.isPrimitive()
                ? LOOKUP.findStatic(Rebuild.class, "same", methodType(boolean.class, wide, wide))
                : LOOKUP.bind(comparison, "same", methodType(boolean.class, Object.class, Object.class));
        return explicitCastArguments(same, methodType(boolean.class, type, type));
    }

    private static MethodHandle answer(boolean answer, Class<?> type) {
        return dropArguments(constant(boolean.class, answer), 0, type, type);
    }

    static boolean same(long value, long copy) {
        return value == copy;
    }

    static boolean same(double value, double copy) {
        return Double.compare(value, copy) == 0;
    }
}
