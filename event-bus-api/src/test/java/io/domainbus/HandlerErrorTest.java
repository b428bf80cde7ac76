package io.domainbus;

import static io.domainbus.contract.OrderEvent.placed;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.contract.AwkwardError;
import io.domainbus.spi.HandlerErrors;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class HandlerErrorTest {
    private record Unnamed(EventMetadata metadata) implements DomainEvent {}

    private static HandlerError describe(Throwable error) {
        return HandlerErrors.of("mail", placed("a", 1), error);
    }

    @Test
    void anEventGoesByItsStoredNameElseByItsClass() {
        assertThat(describe(new IOException()).eventName()).isEqualTo("order.placed");
        assertThat(HandlerErrors.of("mail", new Unnamed(EventMetadata.of("a", 1)), new IOException())
                        .eventName())
                .isEqualTo("Unnamed");
    }

    @ParameterizedTest
    @EnumSource
    void anyErrorBecomesBoundedTextWithoutNul(AwkwardError awkward) {
        HandlerError error = describe(awkward.create());

        assertThat(error.message()).hasSizeLessThanOrEqualTo(4_000).doesNotContain("\0");
        assertThat(error.stackTrace())
                .startsWith(error.type())
                .hasSizeLessThan(20_000)
                .doesNotContain("\0");
    }

    @Test
    void aMissingMessageIsEmpty() {
        assertThat(describe(new IOException()).message()).isEmpty();
    }

    @Test
    void aHugeMessageDoesNotCrowdOutTheRootCause() {
        Throwable error = new IllegalStateException("x".repeat(100_000), new IOException("disk full"));

        assertThat(describe(error).stackTrace()).contains("Caused by: java.io.IOException: disk full");
    }

    @Test
    void aLongChainOfCausesStillShowsItsRoot() {
        Throwable error = new IOException("disk full");
        for (int layer = 0; layer < 20; layer++) {
            error = new IllegalStateException("layer " + layer, error);
        }

        assertThat(describe(error).stackTrace()).contains("layer 19", "disk full");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "x"})
    void aMessageIsNeverCutThroughACharacter(String prefix) {
        String message =
                describe(new IOException(prefix + "\uD83E\uDED6".repeat(3_000))).message();

        assertThat(message).endsWith("\uD83E\uDED6…");
    }
}
