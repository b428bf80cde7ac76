package io.domainbus.jdbc.tx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets any Java string be stored exactly, and be indexed. Ordinary text is stored as it is. */
public final class StoredText {
    private static final char ESCAPE = '␛';
    private static final Pattern ESCAPED = Pattern.compile(ESCAPE + "([0-9a-f]{4})");
    private static final int KEY_LENGTH = 128;

    private StoredText() {}

    /** Replaces what a text column refuses or alters: NUL, and half a surrogate pair. */
    public static String escape(String text) {
        if (!mayNeedEscape(text)) {
            return text;
        }
        StringBuilder stored = new StringBuilder();
        text.codePoints().forEach(point -> {
            if (point == 0 || point == ESCAPE || Character.getType(point) == Character.SURROGATE) {
                stored.append(ESCAPE).append(HexFormat.of().toHexDigits((char) point));
            } else {
                stored.appendCodePoint(point);
            }
        });
        return stored.toString();
    }

    public static String unescape(String stored) {
        if (stored.indexOf(ESCAPE) < 0) {
            return stored;
        }
        return ESCAPED.matcher(stored)
                .replaceAll(
                        code -> Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(code.group(1)))));
    }

    /** Returns text that fits an index entry and differs for different texts: the text itself, unless it is long. */
    public static String key(String text) {
        if (text.length() <= KEY_LENGTH) {
            return text;
        }
        try {
            byte[] digest =
                    MessageDigest.getInstance("SHA-256").digest(escape(text).getBytes(UTF_8));
            return text.substring(0, KEY_LENGTH) + HexFormat.of().formatHex(digest);
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static boolean mayNeedEscape(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == 0 || c == ESCAPE || Character.isSurrogate(c)) {
                return true;
            }
        }
        return false;
    }
}
