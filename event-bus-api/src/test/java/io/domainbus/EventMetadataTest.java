package io.domainbus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.domainbus.contract.OrderEvent.Shipped;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventMetadataTest {
    @Test
    void newMetadataStartsItsOwnCorrelationAtTheClocksTime() {
        EventMetadata metadata = EventMetadata.of("order-1", 3, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));

        UUID id = metadata.eventId();
        assertThat(metadata).isEqualTo(new EventMetadata(id, "order-1", 3, Instant.EPOCH, id.toString(), null, null));
    }

    @Test
    void idsAreVersion7AndRiseAlsoWithinAMillisecond() {
        long start = System.currentTimeMillis();

        List<UUID> ids = Stream.generate(() -> EventMetadata.of("a", 1).eventId())
                .limit(20_000)
                .toList();

        assertThat(ids).allMatch(id -> id.version() == 7 && id.variant() == 2);
        assertThat(ids).map(UUID::toString).isSorted();
        assertThat(Set.copyOf(ids)).hasSameSizeAs(ids);
        assertThat(ids.get(0).getMostSignificantBits() >>> 16).isBetween(start, System.currentTimeMillis() + 1_000);
    }

    @Test
    void anEffectNamesItsCauseAndJoinsItsCorrelation() {
        DomainEvent cause = new Shipped(EventMetadata.of("order-1", 1).withCorrelationId("request-7"));
        EventMetadata own = EventMetadata.of("invoice-1", 2);

        EventMetadata effect = own.withTriggeredBy("user-1").causedBy(cause);

        assertThat(effect)
                .isEqualTo(new EventMetadata(
                        own.eventId(),
                        "invoice-1",
                        2,
                        own.occurredAt(),
                        "request-7",
                        cause.eventId().toString(),
                        "user-1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "\t\n"})
    void aBlankIdIsRefusedByName(String blank) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EventMetadata.of(blank, 1))
                .withMessageContaining("aggregateId");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EventMetadata.of("a", 1).withCorrelationId(blank))
                .withMessageContaining("correlationId");
    }

    @Test
    void aMissingPartIsRefusedByName() {
        assertThatNullPointerException()
                .isThrownBy(() -> EventMetadata.of(null, 1))
                .withMessageContaining("aggregateId");
        assertThatNullPointerException()
                .isThrownBy(() -> new EventMetadata(null, "a", 1, Instant.EPOCH, "c", null, null))
                .withMessageContaining("eventId");
        assertThatNullPointerException()
                .isThrownBy(() -> new EventMetadata(UUID.randomUUID(), "a", 1, null, "c", null, null))
                .withMessageContaining("occurredAt");
    }
}
