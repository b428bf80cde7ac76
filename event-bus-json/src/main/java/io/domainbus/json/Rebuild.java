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
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;

/**
 * Does to a record what storing does, without the JSON: passes its accessors' results to its constructor. Either may
 * have been written by hand, which reflection does not show. The steps are joined into one method handle, so that the
 * JIT compiler removes nearly all of them where neither was.
 */
final class Rebuild {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private final MethodHandle keeps;

    Rebuild(Class<?> type, Binding binding, Comparison comparison) {
        try {
            MethodHandle sameFields = answer(true, type);
            for (Field field : Classes.state(type)) {
                MethodHandle getter = Access.getter(field, binding);
                MethodHandle sameField = filterArguments(equality(field.getType(), comparison), 0, getter, getter);
                sameFields = guardWithTest(sameField, sameFields, answer(false, type));
            }
            MethodHandle sameAsCopy = filterArguments(sameFields, 1, copier(type, binding));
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

    private static MethodHandle copier(Class<?> type, Binding binding) throws NoSuchMethodException {
        RecordComponent[] components = type.getRecordComponents();
        MethodHandle constructor = Access.handle(
                type.getDeclaredConstructor(
                        Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new)),
                binding);
        MethodHandle[] accessors = Arrays.stream(components)
                .map(component -> Access.handle(component.getAccessor(), binding))
                .toArray(MethodHandle[]::new);
        return permuteArguments(
                filterArguments(constructor, 0, accessors), methodType(type, type), new int[components.length]);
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
