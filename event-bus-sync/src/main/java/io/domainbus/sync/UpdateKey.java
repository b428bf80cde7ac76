package io.domainbus.sync;

import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where an entity stands in its backend's order of changes: a number, an instant or a string. Keys of one kind compare
 * by value and are stored exactly. A collection uses one kind. Immutable.
 */
public final class UpdateKey implements Comparable<UpdateKey> {
    /** The key of every entity of a backend that has none. It is a kind of its own, and equal only to itself. */
    public static final UpdateKey NONE = new UpdateKey(Absent.NONE);

    private enum Absent {
        NONE
    }

    private final Comparable<?> value;

    private UpdateKey(Comparable<?> value) {
        this.value = Checks.notNull(value, "update key");
    }

    public static UpdateKey of(long value) {
        return new UpdateKey(value);
    }

    public static UpdateKey of(Instant value) {
        return new UpdateKey(value);
    }

    /** Returns a key that compares as {@link String#compareTo} does, so "10" comes before "9". */
    public static UpdateKey of(String value) {
        return new UpdateKey(value);
    }

    /** Reverses {@link #encode}, and throws an unchecked exception for any other text. */
    public static UpdateKey decode(String encoded) {
        return switch (encoded.isEmpty() ? ' ' : encoded.charAt(0)) {
            case 'L' -> of(Long.parseLong(encoded, 1, encoded.length(), 10));
            case 'I' -> of(Instant.parse(encoded.substring(1)));
            case 'S' -> of(encoded.substring(1));
            case 'N' -> NONE;
            default -> throw new IllegalArgumentException("'" + Text.line(encoded) + "' is not an encoded update key");
        };
    }

    /** Returns the kind and the exact value as text, for a store to keep. */
    public String encode() {
        return value instanceof Absent
                ? "N"
                : (value instanceof Long ? "L" : value instanceof Instant ? "I" : "S") + value;
    }

    /** Returns the number, or throws {@link IllegalStateException} if the key is of another kind. */
    public long asLong() {
        return as(Long.class);
    }

    /** Returns the instant, or throws {@link IllegalStateException} if the key is of another kind. */
    public Instant asInstant() {
        return as(Instant.class);
    }

    /** Returns the string, or throws {@link IllegalStateException} if the key is of another kind. */
    public String asString() {
        return as(String.class);
    }

    /** Compares by value, or throws {@link IllegalArgumentException} if the other key is of another kind. */
    @Override
    public int compareTo(UpdateKey other) {
        if (!isSameKind(other)) {
            throw new IllegalArgumentException("Cannot compare " + describe() + " with " + other.describe());
        }
        if (value instanceof Absent) {
            return 0;
        } else if (value instanceof Long number) {
            return number.compareTo((Long) other.value);
        }
        return value instanceof Instant instant
                ? instant.compareTo(other.asInstant())
                : asString().compareTo(other.asString());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof UpdateKey key && value.equals(key.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }

    @Override
    public String toString() {
        return value.toString();
    }

    boolean isSameKind(UpdateKey other) {
        return value.getClass() == other.value.getClass();
    }

    /** Refuses this key, which is the named entity's, unless it is of the other's kind. */
    void requireKindOf(UpdateKey other, String entityId) {
        if (!isSameKind(other)) {
            throw new BadBatchException("Entity '%s' has %s, which cannot be compared with %s"
                    .formatted(Text.line(entityId), describe(), other.describe()));
        }
    }

    private String describe() {
        return value instanceof Absent
                ? "no update key"
                : "the " + value.getClass().getSimpleName() + " update key " + Text.line(value);
    }

    private <V> V as(Class<V> kind) {
        if (!kind.isInstance(value)) {
            throw new IllegalStateException("Cannot read " + describe() + " as " + kind.getSimpleName());
        }
        return kind.cast(value);
    }
}
