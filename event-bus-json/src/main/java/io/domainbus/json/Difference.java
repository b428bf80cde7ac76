package io.domainbus.json;

import java.nio.file.Path;
import java.util.Calendar;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/**
 * Where a value and the copy that was read from its JSON differ. It names classes and map keys, but no values.
 *
 * @param path as in {@code .lines[2].sku}
 */
record Difference(String path, String problem, String fix) {
    private static final String FIX_FIELD =
            "A getter, constructor, serializer or annotation changes it or leaves it out."
                    + " Rename such a getter, make such a change before you build the value, or declare the field transient.";

    static Difference inValue(Object value) {
        String fix = FIX_FIELD;
        if (value instanceof Date || value instanceof Calendar) {
            fix =
                    "JSON keeps only the milliseconds of a Date, Timestamp or Calendar. Use a java.time type, such as Instant.";
        } else if (value instanceof Path) {
            fix = "Jackson makes a Path absolute. Use an absolute one, or a String.";
        }
        return new Difference("", "would come back as another value", fix);
    }

    static Difference inClass(@Nullable Object value, @Nullable Object copy) {
        String problem = "is %s and would come back as %s".formatted(classOf(value), classOf(copy));
        if (value == null || copy == null) {
            return new Difference("", problem, fixForNull(copy));
        }
        return new Difference(
                "",
                problem,
                copy.getClass().isInstance(value)
                        ? "JSON does not tell a subclass or proxy from its base. Copy the values into a record, declare the"
                                + " field with its own class, or give the base @JsonTypeInfo(use = NAME) and @JsonSubTypes."
                        : "JSON does not say which class a value has. Declare the field with the value's own type, not as"
                                + " Object or a type variable, or put text there.");
    }

    static Difference inKeys() {
        return new Difference(
                "",
                "would come back with other keys",
                "JSON keys are text. Declare them as a String, number, enum or UUID, or give their class a @JsonValue"
                        + " and a @JsonCreator.");
    }

    static Difference inSize() {
        return new Difference(
                "",
                "would come back with another number of elements",
                "Use a List if elements may be equal, and leave its contents alone in getters and constructors.");
    }

    static Difference inOrder() {
        return new Difference(
                "",
                "would come back in another order",
                "A comparator is not stored. Declare the field as a List, Set or Map, which keep their order.");
    }

    Difference within(String step) {
        return new Difference(step + path, problem, fix);
    }

    private static String fixForNull(@Nullable Object copy) {
        String kind = copy == null ? "" : copy.getClass().getSimpleName();
        return switch (kind) {
            case "Optional", "OptionalInt", "OptionalLong", "OptionalDouble" -> "Use " + kind + ".empty().";
            case "NullNode" -> "Use NullNode.getInstance(), or declare the field as an ObjectNode.";
            default -> FIX_FIELD;
        };
    }

    private static String classOf(@Nullable Object value) {
        return value == null ? "null" : "a " + value.getClass().getTypeName();
    }
}
