package io.domainbus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EncodedEventTest {
    private final EventMetadata metadata = EventMetadata.of("a", 1);

    private EncodedEvent encoded(String data) {
        return new EncodedEvent(metadata, "order.placed", data.getBytes(UTF_8));
    }

    @Test
    void itIsComparedByContent() {
        assertThat(encoded("x"))
                .isEqualTo(encoded("x"))
                .hasSameHashCodeAs(encoded("x"))
                .isNotEqualTo(encoded("y"));
    }

    @Test
    void itPrintsWithoutItsPayload() {
        assertThat(encoded("secret").toString())
                .contains("order.placed", "6 bytes")
                .doesNotContain("secret");
    }
}
