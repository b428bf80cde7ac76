package io.domainbus.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;

/**
 * A CloudEvent in the JSON format, taken apart into its attributes and its data. The data is cut out and not parsed, so the
 * codec sees it as it was written, and this module needs no JSON library.
 */
final class StructuredEvent {
    static final String MEDIA_TYPE = "application/cloudevents+json";

    final Map<String, String> attributes = new HashMap<>();
    byte[] data = {};

    private final String json;
    private int at;

    /** Throws an {@link IllegalArgumentException} with the reason if the value is no such event. */
    StructuredEvent(byte[] value) {
        try {
            json = UTF_8.newDecoder().decode(ByteBuffer.wrap(value)).toString();
        } catch (CharacterCodingException malformed) {
            throw new IllegalArgumentException("it is not UTF-8", malformed);
        }
        Map<String, String> members = members();
        String text = members.remove("data");
        String base64 = members.remove("data_base64");
        members.forEach((name, member) -> attributes.put(name, unquote(member)));
        if (base64 != null) {
            data = Base64.getDecoder().decode(unquote(base64));
        } else if (text != null) {
            String type = attributes.getOrDefault("datacontenttype", "application/json");
            data = (type.toLowerCase(Locale.ROOT).matches("[^;]*[/+]json\\s*(;.*)?") ? text : unquote(text))
                    .getBytes(UTF_8);
        }
    }

    /** Returns the JSON text of each member that is not null. */
    private Map<String, String> members() {
        Map<String, String> members = new HashMap<>();
        expect('{');
        do {
            String name = unquote(value());
            expect(':');
            if (members.put(name, value()) != null) {
                throw new IllegalArgumentException("it has two members of one name");
            }
        } while (skip(','));
        expect('}');
        if (!json.substring(at).isBlank()) {
            throw malformed();
        }
        members.values().removeIf("null"::equals);
        return members;
    }

    /** Returns the text up to the next comma, colon or closing bracket that lies outside all strings and brackets. */
    private String value() {
        int start = at;
        boolean inString = false;
        for (int depth = 0; at < json.length(); at++) {
            char c = json.charAt(at);
            if (inString) {
                at += c == '\\' ? 1 : 0;
                inString = c != '"';
            } else if (depth == 0 && ",:}]".indexOf(c) >= 0) {
                return json.substring(start, at).strip();
            } else {
                inString = c == '"';
                depth += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
            }
        }
        throw malformed();
    }

    /** Returns a string's content, and a number or a boolean as it is. */
    private static String unquote(String value) {
        if (value.matches("true|false|-?[0-9][0-9.eE+-]*")) {
            return value;
        }
        int end = value.length() - 1;
        if (end < 1 || value.charAt(0) != '"' || value.charAt(end) != '"') {
            throw new IllegalArgumentException("a name or an attribute is no JSON string, number or boolean");
        }
        StringBuilder text = new StringBuilder();
        int i = 1;
        while (i < end) {
            char c = value.charAt(i++);
            int escape = c == '\\' ? "\"\\/bfnrt".indexOf(value.charAt(i)) : -1;
            if (escape >= 0) {
                text.append("\"\\/\b\f\n\r\t".charAt(escape));
                i++;
            } else if (value.startsWith("\\u", i - 1) && i + 5 <= end) {
                text.append((char) HexFormat.fromHexDigits(value, i + 1, i + 5));
                i += 5;
            } else if (c == '\\' || c == '"') {
                throw new IllegalArgumentException("a string is malformed");
            } else {
                text.append(c);
            }
        }
        return text.toString();
    }

    private void expect(char c) {
        if (!skip(c)) {
            throw malformed();
        }
    }

    private boolean skip(char c) {
        while (at < json.length() && Character.isWhitespace(json.charAt(at))) {
            at++;
        }
        boolean found = at < json.length() && json.charAt(at) == c;
        at += found ? 1 : 0;
        return found;
    }

    private IllegalArgumentException malformed() {
        return new IllegalArgumentException("it is no JSON object, from character " + at + " on");
    }
}
