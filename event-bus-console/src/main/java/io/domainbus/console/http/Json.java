package io.domainbus.console.http;

import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object to be written. An empty optional is written as null, a duration as milliseconds, a stream or an iterable
 * as an array, and whatever JSON has no form for as its text.
 */
public final class Json {
    private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

    public static Json of(String name, @Nullable Object value) {
        return new Json().and(name, value);
    }

    public Json and(String name, @Nullable Object value) {
        members.put(name, value instanceof Stream<?> stream ? stream.toList() : value);
        return this;
    }

    @Override
    public String toString() {
        StringBuilder out = new StringBuilder();
        write(members, out);
        return out.toString();
    }

    private static void write(@Nullable Object value, StringBuilder out) {
        if (value == null || value instanceof Boolean || value instanceof Number) {
            out.append(value);
        } else if (value instanceof Optional<?> optional) {
            write(optional.orElse(null), out);
        } else if (value instanceof Duration duration) {
            out.append(duration.toMillis());
        } else if (value instanceof Json object) {
            write(object.members, out);
        } else if (value instanceof Map<?, ?> map) {
            out.append('{');
            map.forEach((name, member) -> {
                quote(String.valueOf(name), separate(out));
                write(member, out.append(':'));
            });
            out.append('}');
        } else if (value instanceof Iterable<?> elements) {
            out.append('[');
            elements.forEach(element -> write(element, separate(out)));
            out.append(']');
        } else {
            quote(value.toString(), out);
        }
    }

    private static StringBuilder separate(StringBuilder out) {
        char last = out.charAt(out.length() - 1);
        return last == '{' || last == '[' ? out : out.append(',');
    }

    /** Surrogates are escaped since half a pair has no UTF-8, and controls so that a terminal does not obey them. */
    private static void quote(String text, StringBuilder out) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                out.append('\\').append(c);
            } else if (c == '\n') {
                out.append("\\n");
            } else if (Character.isISOControl(c) || Character.isSurrogate(c)) {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }
}
