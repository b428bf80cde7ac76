package io.domainbus;

/** The port that turns values other than events into JSON text, and back. Safe to use from any thread. */
public interface ValueCodec {
    /**
     * Encodes a value, so that {@link #decode} gives it back unchanged.
     *
     * @throws IllegalArgumentException if it would come back changed, or not at all
     */
    <T> String encode(Class<T> type, T value);

    /**
     * Decodes a value.
     *
     * @throws IllegalArgumentException if the type cannot take what is stored
     */
    <T> T decode(Class<T> type, String json);

    /** Returns whether two texts decode to the same values, whatever the type's own {@code equals} leaves out. */
    boolean same(Class<?> type, String json, String other);
}
