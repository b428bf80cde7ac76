package io.domainbus.json;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Questions about classes. The answers leave out what the JDK declares. */
final class Classes {
    private static final Pattern GETTER = Pattern.compile("(get|is).+");

    private Classes() {}

    static boolean isJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }

    /** Returns the class itself or its nearest superclass that is the JDK's. */
    static Class<?> jdkAncestor(Class<?> type) {
        return isJdk(type) ? type : jdkAncestor(type.getSuperclass());
    }

    /** Returns the fields that hold an instance's value: those that are neither transient nor the compiler's. */
    static List<Field> state(Class<?> type) {
        return lineage(type)
                .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
                .filter(field ->
                        (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0 && !field.isSynthetic())
                .toList();
    }

    /** Returns the names of the methods that Jackson may take for getters, apart from a record's accessors. */
    static Stream<String> getters(Class<?> type) {
        List<String> fields = state(type).stream().map(Field::getName).toList();
        return lineage(type)
                .flatMap(each -> Arrays.stream(each.getDeclaredMethods()))
                .filter(method -> method.getParameterCount() == 0)
                .map(Method::getName)
                .filter(name -> GETTER.matcher(name).matches() && !fields.contains(name));
    }

    /** Returns every place where an annotation may affect the class. */
    static Stream<AnnotatedElement> declarations(Class<?> type) {
        List<AnnotatedElement> found = new ArrayList<>();
        lineage(type).forEach(each -> {
            found.add(each);
            found.addAll(List.of(each.getDeclaredFields()));
            Stream.<Executable>concat(Stream.of(each.getDeclaredMethods()), Stream.of(each.getDeclaredConstructors()))
                    .forEach(code -> {
                        found.add(code);
                        found.addAll(List.of(code.getParameters()));
                    });
        });
        return found.stream();
    }

    /** Returns the class, and those that its fields and permitted subclasses declare, at any depth. */
    static Set<Class<?>> reachableFrom(Class<?> root) {
        Set<Class<?>> found = new LinkedHashSet<>();
        reach(root, found);
        return found;
    }

    /** Returns the classes that are written in the type, such as {@code List} and {@code Sku} in a list of those. */
    static Stream<Class<?>> mentionedBy(Type type) {
        if (type instanceof Class<?> raw) {
            return raw.isArray() ? mentionedBy(raw.getComponentType()) : Stream.of(raw);
        } else if (type instanceof ParameterizedType generic) {
            return Stream.concat(Stream.of(generic.getRawType()), Arrays.stream(generic.getActualTypeArguments()))
                    .flatMap(Classes::mentionedBy);
        } else if (type instanceof WildcardType wildcard) {
            return mentionedBy(wildcard.getUpperBounds()[0]);
        }
        return type instanceof GenericArrayType array ? mentionedBy(array.getGenericComponentType()) : Stream.empty();
    }

    static String describe(AnnotatedElement element) {
        if (element instanceof Parameter parameter) {
            return "a parameter of " + describe(parameter.getDeclaringExecutable());
        } else if (element instanceof Member member) {
            String owner = member.getDeclaringClass().getName();
            return member.getName().equals(owner) ? owner + "'s constructor" : owner + "." + member.getName();
        }
        return ((Class<?>) element).getName();
    }

    private static void reach(Class<?> type, Set<Class<?>> found) {
        if (isJdk(type) || !found.add(type) || type.isEnum()) {
            return;
        }
        Stream.concat(
                        state(type).stream().map(Field::getGenericType),
                        lineage(type).map(Class::getGenericSuperclass).filter(ParameterizedType.class::isInstance))
                .flatMap(Classes::mentionedBy)
                .forEach(next -> reach(next, found));
        if (type.isSealed()) {
            Arrays.stream(type.getPermittedSubclasses()).forEach(next -> reach(next, found));
        }
    }

    /** Returns the class with its superclasses and interfaces. */
    private static Stream<Class<?>> lineage(Class<?> type) {
        if (isJdk(type)) {
            return Stream.empty();
        }
        Stream<Class<?>> parents = Stream.concat(Stream.of(type.getSuperclass()), Arrays.stream(type.getInterfaces()));
        return Stream.concat(Stream.of(type), parents.filter(Objects::nonNull).flatMap(Classes::lineage));
    }
}
