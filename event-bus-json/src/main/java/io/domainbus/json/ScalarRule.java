package io.domainbus.json;

import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Calendar;
import java.util.Date;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Judges what Jackson's own deserializer made of a stored number or text. Jackson is glad to guess: it takes any number
 * for an enum's ordinal or for epoch seconds, rounds decimals, and reads empty text as null.
 */
public enum ScalarRule {
    /** Jackson itself refuses what does not fit. */
    EXACT,
    /** Jackson reads 128 to 255 as negative. */
    BYTE,
    /** A {@code float} or {@code double} must hold all the stored digits. */
    FLOATING,
    /** In a {@code Number} or {@code Object}, a decimal that no {@code double} holds becomes a {@code BigDecimal}. */
    ANY_NUMBER,
    /** An enum, boolean, character or time takes a number only if it would write that number. A time is not cut short. */
    NOT_A_NUMBER,
    /** As {@link #NOT_A_NUMBER}, but an unknown name may be null, which it is only if the application has asked for that. */
    ENUM;

    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d*)?([eE][-+]?\\d+)?");
    private static final Pattern FINER_THAN_MILLIS = Pattern.compile("\\.\\d{3}0*[1-9]");

    /** Returns the rule for a field's type, if it has one. */
    public static Optional<ScalarRule> of(Class<?> declared) {
        Class<?> type = MethodType.methodType(declared).wrap().returnType();
        if (type == Byte.class) {
            return Optional.of(BYTE);
        } else if (type == Float.class || type == Double.class) {
            return Optional.of(FLOATING);
        } else if (type == Number.class) {
            return Optional.of(ANY_NUMBER);
        } else if (Enum.class.isAssignableFrom(type) && !Classes.isJdk(type)) {
            return Optional.of(ENUM);
        } else if (isAny(
                type, Short.class, Integer.class, Long.class, BigInteger.class, BigDecimal.class, UUID.class)) {
            return Optional.of(EXACT);
        }
        boolean time = isAny(type, TemporalAccessor.class, TemporalAmount.class, Date.class, Calendar.class);
        return (time && Classes.isJdk(type)) || isAny(type, Enum.class, Boolean.class, Character.class)
                ? Optional.of(NOT_A_NUMBER)
                : Optional.empty();
    }

    /** Returns the rule for a field whose annotations choose a number or a pattern as its format. */
    public ScalarRule formatted() {
        return this == NOT_A_NUMBER || this == ENUM ? EXACT : this;
    }

    /** Returns whether the value is right whatever was stored, which spares making text of a number. */
    public boolean trusts(@Nullable Object value) {
        return value == null ? this == ENUM : this == EXACT || (this == ANY_NUMBER && !(value instanceof Double));
    }

    /**
     * Returns the value that the field gets.
     *
     * @throws IllegalArgumentException if it is not what was stored
     */
    public Object check(String stored, @Nullable Object value, Binding binding) {
        if (value == null) {
            throw new IllegalArgumentException("the stored text would be read as null");
        }
        boolean fits = switch (this) {
            case EXACT -> true;
            case BYTE -> (Byte) value >= 0 || stored.contains("-");
            case FLOATING, ANY_NUMBER -> holdsEveryDigit(stored, (Number) value);
            case NOT_A_NUMBER, ENUM ->
                isNumber(stored) ? meansThatNumber(stored, value, binding) : !isCutShort(stored, value);
        };
        if (fits) {
            return value;
        } else if (this == ANY_NUMBER) {
            return new BigDecimal(stored.strip());
        }
        throw cannotTake(stored, value);
    }

    /** Applies {@link #FLOATING} to a number that was taken straight from the parser. */
    public static <N extends Number> N requireEveryDigit(String stored, N value) {
        if (!holdsEveryDigit(stored, value)) {
            throw cannotTake(stored, value);
        }
        return value;
    }

    /** Returns whether Jackson guesses at the elements of such an array, which it reads past any deserializer. */
    public static boolean guessesElementsOf(Class<?> array) {
        return isAny(array, byte[].class, boolean[].class, float[].class, double[].class);
    }

    /** Applies its type's rule to a number that is stored in one of those, also as text. Jackson judges the rest. */
    public static void requireElementOf(Class<?> array, String stored) {
        String text = stored.strip();
        if (!isNumber(text)) {
            return;
        } else if (array == double[].class) {
            requireEveryDigit(text, Double.valueOf(text));
        } else if (array == float[].class) {
            requireEveryDigit(text, Float.valueOf(text));
        } else if (array == boolean[].class || Double.parseDouble(text) > Byte.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "a %s cannot take the stored number as it is".formatted(array.getComponentType()));
        }
    }

    /** Returns whether a {@code double} is written as this very number, which is not so for 19.90. */
    public static boolean isWrittenByDouble(String stored) {
        return stored.equals(Double.toString(Double.parseDouble(stored)));
    }

    private static IllegalArgumentException cannotTake(String stored, Object value) {
        Class<?> type = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        return new IllegalArgumentException("a %s cannot take the stored %s as it is"
                .formatted(type.getName(), isNumber(stored) ? "number" : "text"));
    }

    /** True also of the longer forms in which other writers print a binary fraction, such as 0.10000000000000001. */
    private static boolean holdsEveryDigit(String stored, Number value) {
        boolean fewDigits = stored.length() <= (value instanceof Float ? 6 : 15) && !hasExponent(stored);
        if (fewDigits || stored.equals(value.toString()) || !isNumber(stored.strip())) {
            return true;
        } else if (!Double.isFinite(value.doubleValue())) {
            return false;
        }
        BigDecimal wanted = new BigDecimal(stored.strip());
        BigDecimal held = new BigDecimal(value.doubleValue()).round(new MathContext(wanted.precision()));
        return held.compareTo(wanted) == 0 || new BigDecimal(value.toString()).compareTo(wanted) == 0;
    }

    @SuppressWarnings("EnumOrdinal") // to see whether Jackson went by it
    private static boolean meansThatNumber(String stored, Object value, Binding binding) {
        if (value instanceof Enum<?> constant && !stored.equals(Integer.toString(constant.ordinal()))) {
            return true; // an alias or a code, which the enum itself has named
        }
        String written = binding.toJson(value).replace("\"", "");
        return isNumber(written) && new BigDecimal(written).compareTo(new BigDecimal(stored)) == 0;
    }

    private static boolean isCutShort(String stored, Object value) {
        if (value instanceof LocalDate || value instanceof LocalTime) {
            return stored.indexOf('T') >= 0;
        } else if (value instanceof LocalDateTime) {
            return stored.endsWith("Z");
        }
        return (value instanceof Date || value instanceof Calendar)
                && FINER_THAN_MILLIS.matcher(stored).find();
    }

    /** The first two tests spare names and ISO dates the pattern. */
    private static boolean isNumber(String text) {
        return !text.isEmpty()
                && text.charAt(0) <= '9'
                && !(text.length() > 7 && text.charAt(4) == '-' && text.charAt(7) == '-')
                && NUMBER.matcher(text).matches();
    }

    private static boolean hasExponent(String number) {
        return number.indexOf('E') >= 0 || number.indexOf('e') >= 0;
    }

    private static boolean isAny(Class<?> type, Class<?>... kinds) {
        for (Class<?> kind : kinds) {
            if (kind.isAssignableFrom(type)) {
                return true;
            }
        }
        return false;
    }
}
