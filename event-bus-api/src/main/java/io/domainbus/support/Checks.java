package io.domainbus.support;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Argument checks whose messages name the argument and its value. */
public final class Checks {
    private static final Duration FOREVER = Duration.ofDays(100 * 365);

    private Checks() {}

    public static String notBlank(String value, String name) {
        if (notNull(value, name).isBlank()) {
            throw new IllegalArgumentException(name + " must not be blank");
        }
        return value;
    }

    public static <T> T notNull(@Nullable T value, String name) {
        if (value == null) {
            throw new NullPointerException(name + " must not be null");
        }
        return value;
    }

    public static int atLeast(int least, int value, String name) {
        if (value < least) {
            throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
        }
        return value;
    }

    /** Returns the duration, cut to a century so that arithmetic on its nanoseconds cannot overflow. */
    public static Duration notNegative(Duration value, String name) {
        if (notNull(value, name).isNegative()) {
            throw new IllegalArgumentException(name + " must not be negative, but is " + value);
        }
        return value.compareTo(FOREVER) > 0 ? FOREVER : value;
    }

    /** As {@link #notNegative}, and refuses zero too. */
    public static Duration positive(Duration value, String name) {
        if (notNull(value, name).isNegative() || value.isZero()) {
            throw new IllegalArgumentException(name + " must be positive, but is " + value);
        }
        return notNegative(value, name);
    }
}
