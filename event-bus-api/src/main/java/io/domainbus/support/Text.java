package io.domainbus.support;

import org.jspecify.annotations.Nullable;

/** Makes text that came from users safe to log and to store. */
public final class Text {
    private static final int LINE_LIMIT = 500;

    private Text() {}

    /** Returns the value as one line of bounded length, with control characters escaped. */
    public static String line(@Nullable Object value) {
        StringBuilder line = new StringBuilder();
        for (char c : clip(String.valueOf(value), LINE_LIMIT).toCharArray()) {
            if (c == '\n') {
                line.append("\\n");
            } else if (Character.isISOControl(c) || c == 0x2028 || c == 0x2029) {
                line.append("\\u%04x".formatted((int) c));
            } else {
                line.append(c);
            }
        }
        return line.toString();
    }

    /** Cuts the text to at most {@code limit} characters, never through a surrogate pair, and marks the cut. */
    public static String clip(String text, int limit) {
        if (text.length() <= limit) {
            return text;
        }
        int end = Character.isHighSurrogate(text.charAt(limit - 2)) ? limit - 2 : limit - 1;
        return text.substring(0, end) + "…";
    }
}
