package io.domainbus.kafka.format;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * An event's headers as CloudEvents extensions. A header is an extension of the same name if CloudEvents allows that name and
 * value. All the others share one extension, in the form of a URL's query.
 */
final class Extensions {
    private static final String PACKED = "domainbusheaders";
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9]{0,19}");

    private final Set<String> attributeNames;

    /** The names are those of the attributes that are no headers. */
    Extensions(Set<String> attributeNames) {
        this.attributeNames = attributeNames;
    }

    Map<String, String> of(Map<String, String> headers) {
        if (headers.isEmpty()) {
            return Map.of();
        }
        Map<String, String> extensions = new TreeMap<>();
        StringJoiner packed = new StringJoiner("&");
        new TreeMap<>(headers).forEach((name, value) -> {
            if (NAME.matcher(name).matches()
                    && isFree(name)
                    && value.codePoints().allMatch(Extensions::isAllowed)) {
                extensions.put(name, value);
            } else {
                packed.add(Escapes.escape(name) + "=" + Escapes.escape(value));
            }
        });
        if (packed.length() > 0) {
            extensions.put(PACKED, packed.toString());
        }
        return extensions;
    }

    /** Returns the headers among an event's attributes, whoever has written them. */
    Map<String, String> headersIn(Map<String, String> attributes) {
        Map<String, String> headers = new HashMap<>();
        attributes.forEach((name, value) -> {
            if (isFree(name) && !name.isBlank()) {
                headers.put(name, value);
            }
        });
        if (attributes.containsKey(PACKED)) {
            for (String header : attributes.get(PACKED).split("&", -1)) {
                String[] parts = header.split("=", 2);
                if (parts.length == 2) {
                    headers.put(Escapes.unescape(parts[0]), Escapes.unescape(parts[1]));
                }
            }
        }
        return Map.copyOf(headers);
    }

    private boolean isFree(String name) {
        return !attributeNames.contains(name) && !name.equals(PACKED);
    }

    /** A CloudEvents string has no control character, no half of a surrogate pair, and no noncharacter. */
    private static boolean isAllowed(int codePoint) {
        int type = Character.getType(codePoint);
        return type != Character.CONTROL && type != Character.SURROGATE && type != Character.UNASSIGNED;
    }
}
