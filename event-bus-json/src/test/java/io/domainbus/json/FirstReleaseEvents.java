package io.domainbus.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;

/** The events in {@code written-by-0.1.0.tsv}. That file stands for users' data: never write it again. */
@SuppressWarnings({"ArrayRecordComponent", "JavaUtilDate"})
final class FirstReleaseEvents {
    static final EventMetadata METADATA = new EventMetadata(
            new UUID(7, 1), "order-1", 3, Instant.parse("2027-01-01T10:00:00.123456789Z"), "request-1", null, "ann");

    @EventName("scalars")
    record Scalars(
            EventMetadata metadata,
            String text,
            long count,
            Integer none,
            double ratio,
            float single,
            char letter,
            byte tiny,
            boolean isOpen,
            BigDecimal price,
            BigInteger huge,
            UUID id,
            byte[] bytes,
            URI link,
            Currency currency,
            Locale locale)
            implements DomainEvent {}

    @EventName("times")
    record Times(
            EventMetadata metadata,
            Instant at,
            OffsetDateTime offset,
            ZonedDateTime zoned,
            LocalDate day,
            LocalTime time,
            LocalDateTime local,
            OffsetTime offsetTime,
            Duration took,
            Period period,
            Year year,
            YearMonth yearMonth,
            MonthDay monthDay,
            Month month,
            DayOfWeek weekday,
            ZoneId zone,
            Date date,
            Timestamp timestamp,
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) Instant numeric)
            implements DomainEvent {}

    enum Status {
        NEW,
        @JsonProperty("paid")
        PAID;

        @Override
        public String toString() {
            return "status " + name();
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes(@JsonSubTypes.Type(value = Card.class, name = "card"))
    interface Payment {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Card(@JsonProperty("last_4") String last4, String holder) implements Payment {}

    @EventName("containers")
    record Containers(
            EventMetadata metadata,
            List<Status> statuses,
            Set<String> tags,
            Map<Long, Optional<String>> notes,
            Map<Status, LocalDate> days,
            Map<String, Object> loose,
            OptionalInt rank,
            List<Payment> payments,
            Bean inner)
            implements DomainEvent {}

    @EventName("bean")
    static final class Bean implements DomainEvent {
        private final EventMetadata metadata;
        private final long cents;
        final String zone = "z";
        boolean isActive = true;

        public Bean(EventMetadata metadata, long cents) {
            this.metadata = metadata;
            this.cents = cents;
        }

        @Override
        public EventMetadata metadata() {
            return metadata;
        }

        public long getCents() {
            return cents;
        }

        public boolean isFree() {
            return cents == 0;
        }
    }

    static final List<DomainEvent> ALL = List.of(
            new Scalars(
                    METADATA,
                    "é/😀\0\uD83D",
                    Long.MIN_VALUE,
                    null,
                    0.1 + 0.2,
                    1.10000005E10f,
                    'c',
                    (byte) -3,
                    true,
                    new BigDecimal("12345678901234567890.10"),
                    BigInteger.TEN.pow(30),
                    new UUID(1, 2),
                    new byte[] {0, -1, 2},
                    URI.create("urn:order:1"),
                    Currency.getInstance("EUR"),
                    Locale.CANADA_FRENCH),
            new Times(
                    METADATA,
                    METADATA.occurredAt(),
                    OffsetDateTime.parse("2027-01-01T10:00+05:30"),
                    ZonedDateTime.parse("2027-07-01T10:00+02:00[Europe/Paris]"),
                    LocalDate.of(2027, 1, 2),
                    LocalTime.NOON,
                    LocalDateTime.parse("2027-01-01T10:00"),
                    OffsetTime.parse("10:00+01:00"),
                    Duration.ofMillis(-1_500),
                    Period.of(1, 2, 3),
                    Year.of(2027),
                    YearMonth.of(2027, 3),
                    MonthDay.of(2, 29),
                    Month.MARCH,
                    DayOfWeek.MONDAY,
                    ZoneId.of("UTC"),
                    new Date(1_700_000_000_123L),
                    new Timestamp(1_700_000_000_123L),
                    Instant.ofEpochSecond(1_700_000_000, 5)),
            new Containers(
                    METADATA,
                    List.of(Status.values()),
                    Set.of("a"),
                    Map.of(5L, Optional.empty()),
                    Map.of(Status.PAID, LocalDate.of(2027, 1, 2)),
                    Map.of("k", List.of(1, 2.5, "x", true)),
                    OptionalInt.of(2),
                    List.of(new Card("1111", null)),
                    new Bean(METADATA, 0)),
            new Bean(METADATA, 999));

    private FirstReleaseEvents() {}
}
