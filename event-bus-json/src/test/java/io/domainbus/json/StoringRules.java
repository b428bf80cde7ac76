package io.domainbus.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.UndecodableEvent;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names, upcasters, limits and the stored form. */
abstract class StoringRules extends Scenario {
    sealed interface TodoEvent extends DomainEvent {}

    sealed interface Ending extends TodoEvent {}

    @EventName(
            value = "todo.created",
            formerly = {"todo.added", "todo.v1"})
    record Created(EventMetadata metadata, String title) implements TodoEvent {}

    @EventName("todo.completed")
    record Completed(EventMetadata metadata) implements Ending {}

    @EventName("priced")
    record Priced(EventMetadata metadata, BigDecimal price, int count) implements DomainEvent {}

    private final EventCodec codec;

    StoringRules(Codecs codecs) {
        super(codecs);
        codec = codecs.of(TodoEvent.class, Priced.class);
    }

    @Test
    void storesTheFieldsAloneUnderTheEventName() {
        assertThat(codec.encode(new Created(metadata, "Milk")))
                .isEqualTo(stored("todo.created", "{\"title\":\"Milk\"}"));
    }

    @Test
    void aSealedTypeBringsItsSubtypesAtAnyDepth() {
        assertRoundTrip(codec, new Completed(metadata));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "nul\0", "😀", "lone \uD83D half", "\"\\\n"})
    void anyTextSurvives(String title) {
        assertRoundTrip(codec, new Created(metadata, title));
    }

    @EventName("rich")
    record Rich(
            EventMetadata metadata,
            Instant at,
            OffsetDateTime offset,
            ZonedDateTime zoned,
            Duration took,
            BigDecimal price,
            double zero,
            Optional<String> note,
            Map<String, List<Long>> counts,
            Created inner)
            implements DomainEvent {}

    @Test
    void timesNumbersOptionalsAndNestedEventsSurviveExactly() {
        Rich rich = new Rich(
                metadata,
                Instant.parse("2027-01-01T10:00:00.123456789Z"),
                OffsetDateTime.parse("2027-01-01T10:00+05:30"),
                ZonedDateTime.parse("2027-07-01T10:00+02:00[Europe/Paris]"),
                Duration.ofNanos(1),
                new BigDecimal("12345678901234567890.10"),
                -0.0,
                Optional.empty(),
                Map.of("k".repeat(60_000), List.of(Long.MAX_VALUE), "none", List.of()),
                new Created(EventMetadata.of("other", 1), "inner"));

        assertRoundTrip(codecs.of(Rich.class), rich);
    }

    @EventName("plain")
    static final class Plain implements DomainEvent {
        private final EventMetadata metadata;
        private final String title;

        public Plain(EventMetadata metadata, String title) {
            this.metadata = metadata;
            this.title = title;
        }

        @Override
        public EventMetadata metadata() {
            return metadata;
        }
    }

    @Test
    void aClassWithoutGettersKeepsItsFields() {
        EventCodec plain = codecs.of(Plain.class);

        Plain decoded = (Plain) plain.decode(plain.encode(new Plain(metadata, "Milk")));

        assertThat(decoded.title).isEqualTo("Milk");
        assertThat(decoded.metadata()).isEqualTo(metadata);
    }

    @Test
    void formerNamesDecodeAndUnknownFieldsAreIgnored() {
        assertThat(codec.decode(stored("todo.added", "{\"colour\":[1],\"title\":\"Milk\"}")))
                .isEqualTo(new Created(metadata, "Milk"));
        assertThat(codec.knows("todo.added")).isTrue();
        assertThat(codec.knows(Created.class.getName())).isFalse();
    }

    @Test
    void anEventThatIsPassedOnKeepsTheFieldsThatThisCodeDoesNotKnow() {
        for (String data : List.of("{\"colour\":1,\"title\":\"Milk\"}", "{\"title\":\"Milk\",\"size\":{}}")) {
            assertThat(codec.encode(codec.decode(stored("todo.created", data))))
                    .isEqualTo(stored("todo.created", data));
        }
    }

    @Test
    void upcastersRewriteOnlyTheirNameInOrder() {
        EventCodec upcasting = codecs.upcasting(
                codecs.upcasting(codec, "todo.v1", json -> json.replace("text", "title")),
                "todo.v1",
                json -> json.replace("\"title\":\"Milk", "\"title\":\"Milk!"));

        assertThat(upcasting.decode(stored("todo.v1", "{\"text\":\"Milk\"}")))
                .isEqualTo(new Created(metadata, "Milk!"));
        assertRoundTrip(upcasting, new Created(metadata, "Milk"));
    }

    @Test
    void anUpcasterLeavesNumbersExact() {
        assertRoundTrip(
                codecs.upcasting(codec, "priced", json -> json),
                new Priced(metadata, new BigDecimal("0.12345678901234567890"), 1));
    }

    @Test
    void anUpcasterThatThrowsMakesTheEventUndecodable() {
        EventCodec broken = codecs.upcasting(codec, "todo.v1", json -> {
            throw new IllegalStateException("no such shape");
        });

        assertThat(broken.decode(stored("todo.v1", "{}")))
                .isEqualTo(new UndecodableEvent(stored("todo.v1", "{}"), "no such shape"));
    }

    @Test
    void anUpcasterOfAnUnknownNameIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> codecs.upcasting(codec, "todo.v0", json -> json))
                .withMessageContaining("todo.v0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{\"count\":",
                "{\"count\":\"x\"}",
                "{\"count\":1.5}",
                "{} {}",
                "{,}",
                "{\"count\":1,}",
                "\0\1"
            })
    void badDataIsKeptWithItsBytesAndTheReason(String data) {
        DomainEvent decoded = codec.decode(stored("priced", data));

        assertThat(decoded)
                .isInstanceOfSatisfying(
                        UndecodableEvent.class,
                        event -> assertThat(event.reason()).isNotBlank());
        assertThat(codec.encode(decoded)).isEqualTo(stored("priced", data));
    }

    @Test
    void layoutAndAByteOrderMarkMakeNoDifference() {
        for (String data : List.of("{ \"title\": \"Milk\" }\r\n", "\uFEFF\n{\"title\":\"Milk\"}")) {
            assertThat(codec.decode(stored("todo.created", data))).isEqualTo(new Created(metadata, "Milk"));
        }
        assertThat(codec.decode(stored("todo.completed", "{ }"))).isEqualTo(new Completed(metadata));
    }

    @Test
    void anUnknownNameIsUndecodable() {
        assertThat(((UndecodableEvent) codec.decode(stored("java.lang.Thread", "{}"))).reason())
                .contains("no registered type", "java.lang.Thread");
    }

    record Nameless(EventMetadata metadata) implements DomainEvent {}

    @EventName("todo.added")
    record Clash(EventMetadata metadata) implements DomainEvent {}

    @Test
    void eachTypeNeedsANameOfItsOwn() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> codecs.of(Nameless.class))
                .withMessageContainingAll("Nameless", "@EventName");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> codecs.of(TodoEvent.class, Clash.class))
                .withMessageContainingAll("todo.added", "Created", "Clash");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> codecs.of(DomainEvent.class))
                .withMessageContaining("not sealed");
        assertRoundTrip(codecs.of(TodoEvent.class, Created.class), new Created(metadata, "listed twice"));
    }

    @Test
    void anUnregisteredTypeIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> codec.encode(new Clash(metadata)))
                .withMessageContainingAll("Clash", "not registered");
    }

    @Test
    void anEventOverOneMegabyteIsRefused() {
        assertRoundTrip(codec, new Created(metadata, "x".repeat(999_000)));
        for (DomainEvent large : List.of(
                new Created(metadata, "é".repeat(500_000)),
                new Completed(EventMetadata.of("x".repeat(1_000_000), 1)))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> codec.encode(large))
                    .withMessageContaining("1 MB");
        }
    }

    @EventName("vague")
    record Vague(EventMetadata metadata, Runnable task) implements DomainEvent {}

    @EventName("by-class")
    record ByClass(
            EventMetadata metadata,
            @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Object value) implements DomainEvent {}

    @Test
    void anEventThatCouldNotBeReadBackIsRefused() {
        EventCodec strict = codecs.of(Vague.class, ByClass.class);

        for (DomainEvent event : List.of(new Vague(metadata, () -> {}), new ByClass(metadata, new ArrayList<>()))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> strict.encode(event))
                    .withMessageContaining("cannot be encoded");
        }
        assertThat(strict.decode(stored("by-class", "{\"value\":[\"java.util.ArrayList\",[]]}")))
                .isInstanceOf(UndecodableEvent.class);
    }

    @EventName("due")
    record Due(EventMetadata metadata, int inDays) implements DomainEvent {}

    @Test
    void theMapperCanBeAdjusted() {
        EventCodec snake = codecs.inSnakeCase(codecs.of(Due.class));

        assertThat(snake.encode(new Due(metadata, 2))).isEqualTo(stored("due", "{\"in_days\":2}"));
    }
}
