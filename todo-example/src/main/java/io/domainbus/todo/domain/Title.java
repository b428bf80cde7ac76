package io.domainbus.todo.domain;

import java.util.regex.Pattern;

/** Text in any script that shows something, without the white space around it. */
public record Title(String text) {
    private static final int MAX_LENGTH = 1_000;
    private static final Pattern MARGINS = // strip() would leave the no-break spaces of text copied from a page
            Pattern.compile("^\\s++|(?<!\\s)\\s++\\z", Pattern.UNICODE_CHARACTER_CLASS);
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cf}]*");
    private static final Pattern UNSTORABLE = Pattern.compile("[\\x00\\p{Cs}]");

    public Title {
        text = MARGINS.matcher(text).replaceAll("");
        int length = text.codePointCount(0, text.length());
        if (length > MAX_LENGTH) {
            throw new InvalidTitleException("has %d characters; the limit is %d".formatted(length, MAX_LENGTH));
        }
        if (INVISIBLE.matcher(text).matches()) {
            throw new InvalidTitleException("must not be blank");
        }
        if (UNSTORABLE.matcher(text).find()) {
            throw new InvalidTitleException("must not contain a NUL or half of a surrogate pair");
        }
    }
}
