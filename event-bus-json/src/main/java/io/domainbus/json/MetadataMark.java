package io.domainbus.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * The quick way to give a plain event its metadata: the data gets a first field {@code "metadata":true}, and the binding
 * reads the metadata in place of that mark. It spares joining two parsers, which costs a little at every token.
 */
public final class MetadataMark {
    private static final byte[] OPENING = ("{\"" + Binding.METADATA + "\":true").getBytes(UTF_8);

    private MetadataMark() {}

    /** Returns the marked data, or throws unless it starts as the codec writes it. */
    public static byte[] addTo(byte[] data) {
        if (data.length < 2 || data[0] != '{') {
            throw new IllegalArgumentException("the data does not start with a JSON object");
        }
        byte[] marked = Arrays.copyOf(OPENING, OPENING.length + data.length);
        System.arraycopy(data, 0, marked, OPENING.length, data.length);
        marked[OPENING.length] = (byte) (data[1] == '}' ? ' ' : ',');
        return marked;
    }
}
