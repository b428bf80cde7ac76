package io.domainbus.json;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.net.URL;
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
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a value with its copy, field by field. Only the JDK's own classes are trusted with {@code equals}: an
 * application's may leave fields out. A list, set or map may come back as any other list, set or map. Thread-safe.
 */
final class Comparison {
    private final Binding binding;
    private final Map<Class<?>, List<Part>> fields = new ConcurrentHashMap<>();

    Comparison(Binding binding) {
        this.binding = binding;
    }

    /** Returns the first difference, or null if there is none. */
    @Nullable
    Difference between(@Nullable Object value, @Nullable Object copy) {
        return new Walk().compare(value, copy);
    }

    boolean same(@Nullable Object value, @Nullable Object copy) {
        return value == copy || between(value, copy) == null;
    }

    /** A class is first met here if no field declares it, so its annotations are checked too. */
    private List<Part> fieldsOf(Class<?> type) {
        return fields.computeIfAbsent(type, unseen -> {
            binding.generation().requireUnderstood(type);
            return Classes.state(type).stream()
                    .map(field -> new Part(field.getName(), Access.asFunction(Access.getter(field, binding))))
                    .toList();
        });
    }

    /** Returns whether a value of a JDK class is equal, where that class says what equal means, or else prints alike. */
    private static boolean sameJdkValue(Object value, Object copy) {
        if (value instanceof Pattern pattern && pattern.flags() != ((Pattern) copy).flags()) {
            return false;
        } else if (value instanceof URL) { // its equals looks the host up
            return value.toString().equals(copy.toString());
        }
        return value.equals(copy)
                || (hasNoEquals(value.getClass()) && value.toString().equals(copy.toString()));
    }

    private static boolean hasNoEquals(Class<?> type) {
        return Arrays.stream(type.getMethods())
                .anyMatch(method -> method.getName().equals("equals") && method.getDeclaringClass() == Object.class);
    }

    /** Returns whether the class inherits from one such as {@code ArrayList}, which has values of its own. */
    private static boolean extendsJdkValue(Class<?> type) {
        Class<?> ancestor = Classes.jdkAncestor(type);
        return ancestor != Object.class && !Modifier.isAbstract(ancestor.getModifiers());
    }

    private static @Nullable Class<?> containerKind(Object value) {
        if (value instanceof List) {
            return List.class;
        } else if (value instanceof Set) {
            return Set.class;
        } else if (value instanceof Collection) {
            return Collection.class;
        } else if (value instanceof Map) {
            return Map.class;
        }
        return value instanceof Map.Entry ? Map.Entry.class : null;
    }

    private static List<?> elementsOf(Object array) {
        return IntStream.range(0, Array.getLength(array))
                .mapToObj(index -> Array.get(array, index))
                .toList();
    }

    private record Part(String name, Function<Object, @Nullable Object> getter) {}

    private final class Walk {
        /** The pairs that are being compared or have been found the same, which ends a cycle. */
        private final IdentityHashMap<Object, Object> paired = new IdentityHashMap<>();

        @Nullable
        Difference compare(@Nullable Object value, @Nullable Object copy) {
            if (value == copy) {
                return null;
            } else if (value == null || copy == null) {
                return Difference.inClass(value, copy);
            } else if (binding.isTree(value) && binding.isTree(copy)) {
                return value.toString().equals(copy.toString()) ? null : Difference.inValue(value);
            }
            Class<?> type = value.getClass();
            Class<?> kind = containerKind(value);
            if (type != copy.getClass()) {
                boolean interchangeable = kind != null
                        && kind.isInstance(copy)
                        && !(extendsJdkValue(type) && !fieldsOf(type).isEmpty());
                return interchangeable ? compareContents(value, copy) : Difference.inClass(value, copy);
            } else if (type.isArray()) {
                return type.getComponentType().isPrimitive()
                        ? (Objects.deepEquals(value, copy) ? null : Difference.inValue(value))
                        : compareInOrder(elementsOf(value), elementsOf(copy));
            }
            Difference difference = Classes.isJdk(type) ? null : compareFields(value, copy);
            if (difference != null) {
                return difference;
            }
            return kind != null ? compareContents(value, copy) : compareJdkPart(value, copy);
        }

        private @Nullable Difference compareFields(Object value, Object copy) {
            if (paired.put(value, copy) == copy) {
                return null;
            }
            for (Part field : fieldsOf(value.getClass())) {
                Difference difference =
                        compare(field.getter().apply(value), field.getter().apply(copy));
                if (difference != null) {
                    paired.remove(value);
                    return difference.within("." + field.name());
                }
            }
            return null;
        }

        private @Nullable Difference compareJdkPart(Object value, Object copy) {
            if (value instanceof Optional<?> optional) {
                return compare(optional.orElse(null), ((Optional<?>) copy).orElse(null));
            } else if (value instanceof AtomicReference<?> reference) {
                return compare(reference.get(), ((AtomicReference<?>) copy).get());
            } else if (value instanceof Throwable failure) {
                Throwable other = (Throwable) copy;
                return Objects.equals(failure.getMessage(), other.getMessage())
                        ? compare(failure.getCause(), other.getCause())
                        : Difference.inValue(value);
            }
            boolean same = Classes.isJdk(value.getClass())
                    ? sameJdkValue(value, copy)
                    : !(value instanceof Enum)
                            && (!extendsJdkValue(value.getClass())
                                    || value.toString().equals(copy.toString()));
            return same ? null : Difference.inValue(value);
        }

        private @Nullable Difference compareContents(Object value, Object copy) {
            if (value instanceof Set<?> set) {
                return compareUnordered(set, (Set<?>) copy, set instanceof SortedSet && copy instanceof SortedSet);
            } else if (value instanceof Collection<?> elements) {
                return compareInOrder(elements, (Collection<?>) copy);
            } else if (value instanceof Map<?, ?> map) {
                boolean sorted = map instanceof SortedMap && copy instanceof SortedMap;
                return compareUnordered(map.entrySet(), ((Map<?, ?>) copy).entrySet(), sorted);
            }
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
            Map.Entry<?, ?> other = (Map.Entry<?, ?>) copy;
            if (compare(entry.getKey(), other.getKey()) != null) {
                return Difference.inKeys();
            }
            Difference difference = compare(entry.getValue(), other.getValue());
            return difference == null ? null : difference.within("[" + entry.getKey() + "]");
        }

        private @Nullable Difference compareInOrder(Collection<?> elements, Collection<?> copies) {
            if (elements.size() != copies.size()) {
                return Difference.inSize();
            }
            Iterator<?> copy = copies.iterator();
            int index = 0;
            for (Object element : elements) {
                Difference difference = compareElement(element, copy.next());
                if (difference != null) {
                    return element instanceof Map.Entry ? difference : difference.within("[" + index + "]");
                }
                index++;
            }
            return null;
        }

        /** A map's entries are its own business, apart from their keys and values. */
        private @Nullable Difference compareElement(@Nullable Object element, @Nullable Object copy) {
            return element instanceof Map.Entry && copy instanceof Map.Entry
                    ? compareContents(element, copy)
                    : compare(element, copy);
        }

        /** The order is usually kept. Where it is not, hash codes suggest which copy to try first. */
        private @Nullable Difference compareUnordered(Set<?> elements, Set<?> copies, boolean sorted) {
            Difference inOrder = compareInOrder(elements, copies);
            if (inOrder == null || elements.size() != copies.size()) {
                return inOrder;
            }
            Map<Integer, List<@Nullable Object>> unmatched = new HashMap<>();
            for (Object copy : copies) {
                unmatched.computeIfAbsent(hint(copy), hash -> new ArrayList<>()).add(copy);
            }
            for (Object element : elements) {
                if (!takeMatch(element, unmatched.getOrDefault(hint(element), List.of()))
                        && unmatched.values().stream().noneMatch(others -> takeMatch(element, others))) {
                    return inOrder;
                }
            }
            return sorted ? Difference.inOrder() : null;
        }

        private boolean takeMatch(@Nullable Object element, List<@Nullable Object> candidates) {
            for (int i = 0; i < candidates.size(); i++) {
                if (compareElement(element, candidates.get(i)) == null) {
                    candidates.remove(i);
                    return true;
                }
            }
            return false;
        }

        private static int hint(@Nullable Object element) {
            return Objects.hashCode(element instanceof Map.Entry<?, ?> entry ? entry.getKey() : element);
        }
    }
}
