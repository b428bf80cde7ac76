package io.domainbus.kafka.format;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes any text, even half a surrogate pair, with the characters of a topic's name and percent signs. */
public final class Escapes {
    private static final Pattern ESCAPE = Pattern.compile("%(?:u(\\p{XDigit}{4})|(\\p{XDigit}{2}))");

    private Escapes() {}

    public static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < 0x80 && (Character.isLetterOrDigit(c) || c == '.' || c == '_' || c == '-')) {
                escaped.append(c);
            } else {
                escaped.append(c < 0x80 ? "%%%02X".formatted((int) c) : "%%u%04X".formatted((int) c));
            }
        }
        return escaped.toString();
    }

    /** What is no escape stays as it is. */
    static String unescape(String text) {
        return ESCAPE.matcher(text).replaceAll(match -> {
            int c = Integer.parseInt(match.group(match.group(1) != null ? 1 : 2), 16);
            return Matcher.quoteReplacement(String.valueOf((char) c));
        });
    }
}
