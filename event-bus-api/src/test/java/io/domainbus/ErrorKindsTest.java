package io.domainbus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorKindsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    Connection refused                                   | Connection refused
    No stock for order-4711.                             | No stock for ….
    Unknown user 0194f7a2-8c3e-7000-8000-5b1d2f6e9a41    | Unknown user …
    Cannot mail jo.doe@example.org after 30 s            | Cannot mail … after … s
    Can't find 'Blue mug' or "Red mug", and won't try    | Can't find … or …, and won't try
    HTTP 503 from 10.0.0.7:8080                          | HTTP 503 from …:…
    Order 503 got status: 404                            | Order … got status: 404
    """)
    void leavesOutWhatDiffersBetweenEvents(String message, String general) {
        assertThat(kindOf(message)).isEqualTo("Oops: " + general);
    }

    @Test
    void takesAtMostTheStartOfTheFirstLine() {
        assertThat(kindOf("")).isEqualTo("Oops");
        assertThat(kindOf("Duplicate key\n  Detail: Blue mug")).isEqualTo("Oops: Duplicate key");
        assertThat(kindOf("x".repeat(4_000))).hasSize(200);
    }

    private static String kindOf(String message) {
        return ErrorKinds.of(new HandlerError("mail", "placed", UUID.randomUUID(), "Oops", message, ""));
    }
}
