package io.domainbus.json;

import static java.util.Map.entry;

import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Currency;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the values that the standard mapper is known to give back unchanged, so that they need not be read back.
 *
 * <p>A type is plain if it is a scalar listed here, an enum, or an {@code Optional}, list, set, map or record of plain
 * types, and has none of Jackson's annotations. That is decided once. What a class cannot tell, such as whether an
 * {@code Optional} is null, is left to a test of the value that touches no JSON. In doubt the answer is no.
 */
final class Plain {
    /** Tests a value of a plain type. */
    interface Test {
        boolean passes(@Nullable Object value);
    }

    private static final Set<Class<?>> KEYS = Set.of(String.class, Integer.class, Long.class, UUID.class);

    private static final Set<Class<?>> GO_BY_EQUALS = Set.copyOf(List.of(
            HashSet.class,
            LinkedHashSet.class,
            Set.of().getClass(),
            Set.of(1).getClass(),
            HashMap.class,
            LinkedHashMap.class,
            EnumMap.class,
            Map.of().getClass()));

    private static final Set<Class<?>> WHOLE_RANGE = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            UUID.class,
            Currency.class,
            LocalTime.class,
            Duration.class,
            Period.class,
            EventMetadata.class);

    /** Jackson shares one empty array, which a set notices, reads numbers of 1,000 digits at most, and times as the JDK does. */
    private static final Map<Class<?>, Test> PART_OF_RANGE = Map.ofEntries(
            range(byte[].class, bytes -> bytes.length > 0),
            range(BigInteger.class, number -> number.bitLength() < 1_000),
            range(BigDecimal.class, number -> number.precision() < 300 && Math.abs((long) number.scale()) < 300),
            range(Instant.class, time -> Math.abs(time.getEpochSecond()) < 60_000_000_000L),
            range(LocalDate.class, date -> isUsual(date.getYear(), ZoneOffset.UTC)),
            range(LocalDateTime.class, time -> isUsual(time.getYear(), ZoneOffset.UTC)),
            range(OffsetDateTime.class, time -> isUsual(time.getYear(), time.getOffset())),
            range(
                    ZonedDateTime.class,
                    time -> isUsual(time.getYear(), time.getOffset())
                            && !time.getZone().getId().startsWith("GMT")));

    private final Binding binding;
    private final Comparison comparison;
    private final Set<Class<?>> enclosing = new HashSet<>();

    private Plain(Binding binding, Comparison comparison) {
        this.binding = binding;
        this.comparison = comparison;
    }

    /** Returns the test for the type's values, or nothing if the type is not plain. */
    static Optional<Test> of(Class<?> type, Binding binding, Comparison comparison) {
        return binding.isStandard() ? new Plain(binding, comparison).test(type) : Optional.empty();
    }

    private Optional<Test> test(Type type) {
        if (type instanceof ParameterizedType generic) {
            return container(generic.getRawType(), generic.getActualTypeArguments());
        } else if (!(type instanceof Class<?> raw)) {
            return Optional.empty();
        } else if (isAlwaysExact(raw)) {
            return Optional.of(value -> value == null || raw.isInstance(value));
        } else {
            return raw.isRecord() ? record(raw) : Optional.ofNullable(PART_OF_RANGE.get(raw));
        }
    }

    private Optional<Test> container(Type raw, Type[] arguments) {
        Optional<Test> content = test(arguments[arguments.length - 1]);
        if (raw == List.class || raw == Collection.class) {
            return content.map(each -> value -> value == null || (value instanceof List<?> list && all(list, each)));
        } else if (raw == Set.class) {
            return content.map(each ->
                    value -> value == null || (value instanceof Set<?> set && all(set, each) && isDistinct(set)));
        } else if (raw == Optional.class) {
            return content.map(each -> value -> value instanceof Optional<?> optional
                    && (optional.isEmpty() || (!(optional.get() instanceof Optional) && each.passes(optional.get()))));
        } else if (raw == Map.class && arguments[0] instanceof Class<?> key && isKey(key)) {
            Test keys = value -> key.isInstance(value) && !(value instanceof String text && hasSurrogate(text));
            return content.map(each -> value -> value == null
                    || (value instanceof Map<?, ?> map
                            && Classes.isJdk(map.getClass())
                            && (GO_BY_EQUALS.contains(map.getClass()) || isDistinct(map.keySet()))
                            && all(map.keySet(), keys)
                            && all(map.values(), each)));
        }
        return Optional.empty();
    }

    /** A record that holds its own kind is left out, as a cycle through a list would never end. */
    private Optional<Test> record(Class<?> type) {
        if (!isMappedByComponents(type) || !enclosing.add(type)) {
            return Optional.empty();
        }
        try {
            Rebuild rebuild = new Rebuild(type, binding, comparison);
            List<Test> parts = new ArrayList<>();
            for (RecordComponent component : type.getRecordComponents()) {
                if (!isAlwaysExact(component.getType())) {
                    Optional<Test> test = test(component.getGenericType());
                    if (test.isEmpty()) {
                        return test;
                    }
                    Function<Object, @Nullable Object> accessor =
                            Access.asFunction(Access.handle(component.getAccessor(), binding));
                    parts.add(value -> value != null && test.get().passes(accessor.apply(value)));
                }
            }
            Test[] tests = parts.toArray(Test[]::new);
            return Optional.of(
                    value -> value == null || (type.isInstance(value) && rebuild.keeps(value) && every(tests, value)));
        } finally {
            enclosing.remove(type);
        }
    }

    /** Returns whether nothing would make Jackson go past the record's accessors and its constructor. */
    private static boolean isMappedByComponents(Class<?> record) {
        List<String> components = Arrays.stream(record.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
        return !Generation.annotates(record)
                && Classes.getters(record)
                        .noneMatch(getter -> components.stream().anyMatch(name -> gets(getter, name)))
                && Arrays.stream(record.getDeclaredMethods()).noneMatch(Plain::isSetter)
                && hasOnlyInertInterfaces(record)
                && (components.contains(Binding.METADATA) || !DomainEvent.class.isAssignableFrom(record));
    }

    private static boolean gets(String getter, String component) {
        return getter.equalsIgnoreCase("get" + component) || getter.equalsIgnoreCase("is" + component);
    }

    private static boolean isSetter(Method method) {
        return method.getName().startsWith("set") && method.getParameterCount() == 1;
    }

    /** Jackson has ways of its own for many of the JDK's interfaces, such as {@code Map.Entry}, and for its own. */
    private static boolean hasOnlyInertInterfaces(Class<?> type) {
        return Arrays.stream(type.getInterfaces())
                .allMatch(each -> each == Serializable.class
                        || each == Comparable.class
                        || (!Classes.isJdk(each)
                                && !each.getName().contains(".jackson.databind.")
                                && hasOnlyInertInterfaces(each)));
    }

    private static boolean isAlwaysExact(Class<?> type) {
        return type.isPrimitive() || WHOLE_RANGE.contains(type) || isPlainEnum(type);
    }

    private static boolean isKey(Class<?> type) {
        return KEYS.contains(type) || isPlainEnum(type);
    }

    private static boolean isPlainEnum(Class<?> type) {
        return type.isEnum() && !Generation.annotates(type);
    }

    /** A set that goes by identity or by a comparator may hold equal elements, and a wrapper hides what it goes by. */
    private static boolean isDistinct(Set<?> set) {
        return set.size() < 2 || GO_BY_EQUALS.contains(set.getClass()) || new HashSet<>(set).size() == set.size();
    }

    private static boolean isUsual(int year, ZoneOffset offset) {
        return year >= 1 && year <= 9_999 && offset.getTotalSeconds() % 60 == 0;
    }

    private static boolean hasSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    private static boolean all(Collection<?> values, Test test) {
        if (!Classes.isJdk(values.getClass())) {
            return false;
        }
        for (Object value : values) {
            if (!test.passes(value)) {
                return false;
            }
        }
        return true;
    }

    private static boolean every(Test[] tests, Object value) {
        for (Test test : tests) {
            if (!test.passes(value)) {
                return false;
            }
        }
        return true;
    }

    private static <T> Map.Entry<Class<?>, Test> range(Class<T> type, Predicate<T> exact) {
        return entry(type, value -> value == null || (value.getClass() == type && exact.test(type.cast(value))));
    }
}
