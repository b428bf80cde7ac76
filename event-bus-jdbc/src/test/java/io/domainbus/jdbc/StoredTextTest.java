package io.domainbus.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.jdbc.tx.StoredText;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

@OnlyOn(Dialect.SQLITE)
class StoredTextTest {
    /** The long ones are random, since an index entry is compressed before its size is checked. */
    static final List<String> AWKWARD = List.of(
            "nul\0",
            "nul\0\0",
            "😀",
            "half \uD83D",
            "half \uDE00",
            "␛",
            "␛0000",
            "'); DROP TABLE x; -- ? {prefix} \\",
            random(1, 20_000) + "a",
            random(1, 20_000) + "b",
            "x" + "\0".repeat(127));

    @Test
    void anyStringSurvivesUtf8WithoutANul() {
        Random random = new Random(7);
        String alphabet = "\0␛0d8$\\\uD83D\uDE00";
        for (int i = 0; i < 5_000; i++) {
            String text = random.ints(random.nextInt(8), 0, alphabet.length())
                    .mapToObj(at -> alphabet.substring(at, at + 1))
                    .collect(Collectors.joining());

            String stored = new String(StoredText.escape(text).getBytes(UTF_8), UTF_8);

            assertThat(stored).doesNotContain("\0");
            assertThat(StoredText.unescape(stored)).isEqualTo(text);
        }
    }

    @Test
    void ordinaryTextIsStoredAsItIs() {
        assertThat(StoredText.escape(StoredText.key("order-42 é 😀 C:\\"))).isEqualTo("order-42 é 😀 C:\\");
    }

    @Test
    void keysAreShortAndDistinct() {
        assertThat(AWKWARD.stream().map(StoredText::key))
                .doesNotHaveDuplicates()
                .allMatch(key -> key.length() <= 192);
    }

    private static String random(long seed, int length) {
        return new Random(seed)
                .ints(length, 0x4E00, 0x9FFF)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }
}
