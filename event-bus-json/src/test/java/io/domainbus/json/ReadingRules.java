package io.domainbus.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.UndecodableEvent;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Year;
import java.util.Date;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A stored value that today's class cannot take makes the event undecodable. Adding or removing a field does not. */
abstract class ReadingRules extends Scenario {
    ReadingRules(Codecs codecs) {
        super(codecs);
    }

    enum Status {
        NEW,
        PAID,
        SHIPPED
    }

    @EventName("e")
    @SuppressWarnings("ArrayRecordComponent")
    record Scalars(
            EventMetadata metadata,
            long count,
            Long boxed,
            int small,
            byte tiny,
            boolean flag,
            char letter,
            double ratio,
            float single,
            long[] counts,
            BigDecimal price,
            UUID id,
            String text,
            Status status,
            List<Status> statuses,
            Instant at,
            Optional<Instant> maybeAt,
            LocalDate day,
            LocalDateTime local,
            Duration took,
            Date date,
            Year year,
            Object any)
            implements DomainEvent {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        count    | null
        count    | ""
        count    | "null"
        count    | 1.5
        boxed    | ""
        boxed    | " "
        small    | 3000000000
        tiny     | 200
        flag     | null
        flag     | 2
        letter   | 65
        ratio    | null
        ratio    | 12345678901234567.89
        ratio    | 9007199254740993
        ratio    | 1e400
        ratio    | 1e-400
        single   | 0.123456789012
        single   | 16777217
        counts   | [1,null]
        price    | ""
        id       | ""
        text     | {"a":1}
        status   | 2
        status   | "2"
        status   | "GONE"
        status   | ""
        status   | " "
        statuses | ["NEW",1]
        at       | 1700000000000
        at       | 1700000000.5
        at       | "1700000000000"
        at       | ""
        maybeAt  | 1700000000000
        day      | 19000
        day      | "2027-01-01T23:30:00Z"
        local    | "2027-01-01T23:30:00Z"
        took     | 1500
        date     | 1700000000
        date     | "2027-01-01T10:00:00.123456Z"
        """)
    void aValueThatWouldBeDistortedIsUndecodable(String field, String json) {
        assertUndecodable(Scalars.class, "{\"" + field + "\":" + json + "}", "Scalars." + field, "upcaster");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        count  | "12"                        | 12
        boxed  | null                        | null
        tiny   | -128                        | -128
        ratio  | 19.90                       | 19.9
        ratio  | 5                           | 5.0
        ratio  | 0.10000000000000001         | 0.1
        ratio  | 1.5E-7                      | 1.5E-7
        ratio  | "NaN"                       | NaN
        single | 0.10000000149011612         | 0.1
        price  | 12                          | 12
        text   | 19.90                       | 19.90
        at     | "2027-01-01T11:00:00+01:00" | 2027-01-01T10:00:00Z
        year   | 2027                        | 2027
        any    | 12345678901234567.89        | 12345678901234567.89
        """)
    void aValueThatFitsIsReadWhateverTypeWroteIt(String field, String json, String expected) {
        assertThat(decode(Scalars.class, "{\"" + field + "\":" + json + "}"))
                .extracting(field)
                .satisfies(value -> assertThat(String.valueOf(value)).isEqualTo(expected));
    }

    @EventName("e")
    @SuppressWarnings("ArrayRecordComponent")
    record Measured(EventMetadata metadata, double[] wide, float[] narrow, OptionalDouble maybe, Object any)
            implements DomainEvent {}

    @Test
    void anArrayOrOptionalOfDecimalsMustHoldEveryDigit() {
        Measured read = (Measured) decode(Measured.class, "{\"wide\":[19.90,5],\"narrow\":[0.1,1.0E-9]}");

        assertThat(read.wide()).containsExactly(19.9, 5);
        assertThat(read.narrow()).containsExactly(0.1f, 1e-9f);
        assertThat(read.maybe()).isEmpty();
        assertUndecodable(Measured.class, "{\"wide\":[1,12345678901234567.89]}", "Measured.wide", "upcaster");
        assertUndecodable(Measured.class, "{\"narrow\":[0.123456789012]}", "Measured.narrow");
        assertUndecodable(Measured.class, "{\"maybe\":12345678901234567.89}", "Measured.maybe");
    }

    @Test
    void anUpcasterLeavesOtherNumbersAsTheyWere() {
        EventCodec codec = codecs.upcasting(codecs.of(Measured.class), "e", json -> json);

        assertThat(codec.decode(stored("e", "{\"any\":[1.2345678E7,-0.0,12345678901234567.89]}")))
                .extracting("any")
                .isEqualTo(List.of(12_345_678.0, -0.0, new BigDecimal("12345678901234567.89")));
    }

    @EventName("e")
    record Tagged(
            EventMetadata metadata,
            Set<String> tags,
            EnumSet<Status> statuses,
            Set<Line> lines,
            Map<Integer, Set<Integer>> seats)
            implements DomainEvent {}

    @EventName("e")
    record Sparse(
            EventMetadata metadata,
            @JsonSetter(contentNulls = Nulls.SKIP) Set<String> tags,
            Set<Person> people,
            Person last)
            implements DomainEvent {}

    @Test
    void aSetOrMapDoesNotMergeWhatWasStored() {
        assertUndecodable(Tagged.class, "{\"tags\":[\"a\",\"b\",\"a\"]}", "Tagged.tags", "List", "upcaster");
        assertUndecodable(Tagged.class, "{\"statuses\":[\"NEW\",\"NEW\"]}", "Tagged.statuses");
        assertUndecodable(Tagged.class, "{\"lines\":[{\"count\":1},{\"count\":1}]}", "Tagged.lines");
        assertUndecodable(Tagged.class, "{\"seats\":{\"1\":[2,2]}}", "Tagged.seats");
        assertUndecodable(Tagged.class, "{\"seats\":{\"1\":[],\"01\":[]}}", "Tagged.seats", "keys");
    }

    @Test
    void aSetOrMapThatMergesNothingIsRead() {
        Tagged tagged = (Tagged) decode(Tagged.class, """
                {"tags":["a",null],"lines":[{"count":1},{"count":2}],"seats":{"1":[1,2],"2":[]}}""");
        Sparse sparse = (Sparse) decode(Sparse.class, "{\"tags\":[null,\"a\"],\"people\":[1],\"last\":{\"@id\":1}}");

        assertThat(tagged.seats()).isEqualTo(Map.of(1, Set.of(1, 2), 2, Set.of()));
        assertThat(sparse.tags()).containsExactly("a");
        assertThat(sparse.people()).containsExactly(sparse.last());
    }

    @EventName("e")
    record Tolerant(
            EventMetadata metadata,

            @JsonFormat(with = JsonFormat.Feature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
            Status status)
            implements DomainEvent {}

    @Test
    void anUnknownConstantIsNullIfTheApplicationAsksForThat() {
        assertThat(decode(Tolerant.class, "{\"status\":\"NEWER\"}")).isEqualTo(new Tolerant(metadata, null));
        assertUndecodable(Tolerant.class, "{\"status\":1}", "Tolerant.status");
    }

    enum Level {
        LOW(0),
        HIGH(10);

        @JsonValue
        final int code;

        Level(int code) {
            this.code = code;
        }
    }

    @EventName("e")
    record Numbered(
            EventMetadata metadata,
            List<Level> levels,
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) Status status,
            @JsonFormat(shape = JsonFormat.Shape.NUMBER) Instant at,
            @JsonFormat(pattern = "yyyyMMdd") LocalDate day)
            implements DomainEvent {}

    @EventName("e")
    record Due(EventMetadata metadata, Status status, Instant at, LocalDate day) implements DomainEvent {}

    @Test
    void aNumberIsReadWhereTheApplicationChoseToWriteOne() {
        Instant at = Instant.parse("2027-01-01T10:00:00.5Z");
        LocalDate day = LocalDate.of(2027, 1, 2);

        assertRoundTrip(
                codecs.of(Numbered.class), new Numbered(metadata, List.of(Level.values()), Status.PAID, at, day));
        assertRoundTrip(codecs.writingNumbers(codecs.of(Due.class)), new Due(metadata, Status.PAID, at, day));
    }

    @EventName("e")
    record Paid(EventMetadata metadata, long amountCents, String note) implements DomainEvent {}

    @Test
    void aRenamedFieldIsUndecodableUntilAnUpcasterMovesIt() {
        String old = "{\"cents\":1999,\"note\":\"n\"}";
        EventCodec upcasting =
                codecs.upcasting(codecs.of(Paid.class), "e", json -> json.replace("\"cents", "\"amountCents"));

        assertUndecodable(Paid.class, old, "[cents]", "[amountCents]", "@JsonAlias", "upcaster");
        assertThat(upcasting.decode(stored("e", old))).isEqualTo(new Paid(metadata, 1999, "n"));
    }

    @Test
    void aRenameThatLosesNothingIsRead() {
        assertThat(decode(Paid.class, "{\"cents\":0,\"note\":\"n\"}")).isEqualTo(new Paid(metadata, 0, "n"));
        assertUndecodable(Paid.class, "{\"cents\":0,\"text\":\"n\"}", "[text]");
    }

    @JsonIdentityInfo(generator = ObjectIdGenerators.IntSequenceGenerator.class)
    static final class Person {
        Person partner;
        String added;
    }

    @EventName("e")
    record Wed(
            EventMetadata metadata,
            Person person,
            WritingRules.Order order,

            @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.EXTERNAL_PROPERTY, property = "kind")
            Payment payment,

            int added)
            implements DomainEvent {}

    @Test
    void aFieldMayBeAddedBesideObjectIdsBackReferencesAndTypeNames() {
        Wed read = (Wed) decode(Wed.class, """
                {"person":{"@id":1,"partner":{"@id":2,"partner":1}},"order":{"lines":[{"gone":1}]},\
                "payment":{"last4":"1"},"kind":"card"}""");

        assertThat(read.person().partner.partner).isSameAs(read.person());
        assertThat(read.order().lines.get(0).order).isSameAs(read.order());
        assertThat(read.payment()).isEqualTo(new Card("1", 0));
    }

    @Test
    void aFieldMayBeAddedOrRemoved() {
        assertThat(decode(Paid.class, "{}")).isEqualTo(new Paid(metadata, 0, null));
        assertThat(decode(Paid.class, "{\"amountCents\":1,\"gone\":2,\"note\":null}"))
                .isEqualTo(new Paid(metadata, 1, null));
        assertThat(decode(Paid.class, "{\"gone\":null,\"note\":\"n\"}")).isEqualTo(new Paid(metadata, 0, "n"));
    }

    @EventName("e")
    @JsonIgnoreProperties("retired")
    record Aliased(
            EventMetadata metadata, @JsonAlias("cents") long amountCents, String note) implements DomainEvent {}

    @Test
    void anAliasOrAnIgnoredNameSaysWhatBecameOfAField() {
        assertThat(decode(Aliased.class, "{\"cents\":1,\"retired\":2}")).isEqualTo(new Aliased(metadata, 1, null));
        assertThat(decode(Aliased.class, "{\"cents\":1,\"note\":\"n\",\"gone\":2}"))
                .isEqualTo(new Aliased(metadata, 1, "n"));
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes(@JsonSubTypes.Type(value = Card.class, name = "card"))
    interface Payment {}

    record Card(String last4, int month) implements Payment {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    static final class Bean {
        private int size;

        public void setSize(int size) {
            this.size = size;
        }

        public void setText(String text) {
            size = text.length();
        }

        public int getDouble() {
            return 2 * size;
        }
    }

    record Line(String sku, int count) {}

    @EventName("e")
    record Nested(EventMetadata metadata, Map<String, List<Line>> lines, Payment payment, Bean bean)
            implements DomainEvent {}

    @Test
    void aRenameIsFoundAtAnyDepthAndInAnyKindOfClass() {
        assertUndecodable(Nested.class, "{\"lines\":{\"a\":[{\"sku\":\"s\",\"quantity\":2}]}}", "Line", "quantity");
        assertUndecodable(Nested.class, "{\"payment\":{\"type\":\"card\",\"digits\":\"1\",\"month\":1}}", "last4");
        assertUndecodable(Nested.class, "{\"payment\":{\"digits\":\"1\",\"month\":1,\"type\":\"card\"}}", "last4");
        assertUndecodable(Nested.class, "{\"bean\":{\"length\":2}}", "length", "size");
    }

    @Test
    void aFieldThatMovedToAnotherObjectIsUndecodable() {
        assertUndecodable(
                Nested.class,
                "{\"count\":2,\"lines\":{\"a\":[{\"sku\":\"s\"}]},\"payment\":null,\"bean\":null}",
                "count");
    }

    @Test
    void oneClassMayGainAFieldWhileAnotherLosesOne() {
        Nested read = (Nested) decode(Nested.class, """
                {"lines":{"a":[{"sku":"s"}]},"payment":{"type":"card","last4":"1"},"bean":{"size":2,"gone":1}}""");

        assertThat(read.lines()).isEqualTo(Map.of("a", List.of(new Line("s", 0))));
        assertThat(read.payment()).isEqualTo(new Card("1", 0));
        assertThat(read.bean().size).isEqualTo(2);
    }

    @EventName("e")
    record Computing(EventMetadata metadata, long amountCents, String note) implements DomainEvent {
        public long getCents() {
            return amountCents;
        }

        public double getEuros() {
            return amountCents / 100.0;
        }
    }

    @EventName("e")
    record Fragile(EventMetadata metadata, String note) implements DomainEvent {
        public int getLength() {
            return note.length();
        }
    }

    @Test
    void aComputedValueIsNoRemovedFieldUnlessItUsedToBeTheField() {
        assertThat(decode(Computing.class, "{\"amountCents\":1999,\"cents\":1999,\"euros\":19.99}"))
                .isEqualTo(new Computing(metadata, 1999, null));
        assertThat(decode(Fragile.class, "{\"length\":1}")).isEqualTo(new Fragile(metadata, null));
        assertUndecodable(Computing.class, "{\"cents\":1999,\"note\":\"n\"}", "cents", "amountCents");
    }

    @EventName("e")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Ticking(EventMetadata metadata, String note) implements DomainEvent {
        public String getNonce() {
            return UUID.randomUUID().toString();
        }
    }

    @Test
    void aGetterThatChangesBesideAnOmittedNullIsReadByItsOwnWriter() {
        assertRoundTrip(codecs.of(Ticking.class), new Ticking(metadata, null));
    }

    static final class Limit {
        private transient int held = 3;

        public int getMax() {
            return held;
        }

        public void setMax(int max) {
            held = max;
        }
    }

    @EventName("e")
    record Limited(EventMetadata metadata, Limit limit) implements DomainEvent {}

    @Test
    void aDefaultDoesNotHideARename() {
        assertUndecodable(Limited.class, "{\"limit\":{\"most\":9}}", "most", "max");
    }

    static final class Open {
        @JsonUnwrapped(prefix = "line_")
        Line line;

        String added;
    }

    static final class Extensible {
        private final transient Map<String, Object> rest = new HashMap<>();
        String added;

        @JsonAnySetter
        void put(String name, Object value) {
            rest.put(name, value);
        }

        @JsonAnyGetter
        Map<String, Object> rest() {
            return rest;
        }
    }

    @EventName("e")
    record Flat(EventMetadata meta, Open open, Extensible extensible, String added) implements DomainEvent {
        @Override
        public EventMetadata metadata() {
            return meta;
        }
    }

    @Test
    void aFieldMayBeAddedBesideUnwrappedAndCollectedOnes() {
        String meta = codecs.of(Flat.class).values().encode(EventMetadata.class, metadata);
        Flat read = (Flat) decode(
                Flat.class,
                "{\"meta\":" + meta + ",\"open\":{\"line_sku\":\"s\",\"line_count\":1},\"extensible\":{\"x\":1.5}}");

        assertThat(read.open().line).isEqualTo(new Line("s", 1));
        assertThat(read.extensible().rest()).containsEntry("x", 1.5);
    }

    private DomainEvent decode(Class<?> type, String data) {
        DomainEvent event = codecs.of(type).decode(stored("e", data));
        assertThat(event).isInstanceOf(type);
        return event;
    }

    private void assertUndecodable(Class<?> type, String data, String... words) {
        assertThat(codecs.of(type).decode(stored("e", data)))
                .isInstanceOfSatisfying(
                        UndecodableEvent.class,
                        event -> assertThat(event.reason()).contains(words));
    }

    @EventName("pinged")
    record Pinged(EventMetadata metadata) implements DomainEvent {}

    @EventName("charged")
    record Charged(EventMetadata metadata, BigDecimal amount) implements DomainEvent {}

    @Test
    void anEventWithNoDataAtAllSuitsOnlyAClassWithNoFields() {
        EventCodec codec = codecs.of(Pinged.class, Charged.class);

        assertThat(codec.decode(stored("pinged", ""))).isEqualTo(new Pinged(metadata));
        assertThat(((UndecodableEvent) codec.decode(stored("charged", ""))).reason())
                .isEqualTo("it has no data, and Charged has fields");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{\"order\":\"7\"}", "null", "7"})
    void aFieldNamedMetadataInTheDataIsUnknownLikeAnyOther(String value) {
        EventCodec codec = codecs.of(Charged.class);
        var stored = stored("charged", "{\"amount\":19.90,\"metadata\":" + value + "}");

        DomainEvent event = codec.decode(stored);

        assertThat(event).isEqualTo(new Charged(metadata, new BigDecimal("19.90")));
        assertThat(codec.encode(event)).isEqualTo(stored);
    }

    @EventName("e")
    @SuppressWarnings("ArrayRecordComponent")
    record Primitives(
            EventMetadata metadata,
            byte[] bytes,
            boolean[] flags,
            List<byte[]> chunks,
            Byte[] boxed,
            short[] shorts,
            int[] ints,
            long[] longs,
            double[] ratios,
            float[] singles,
            char[] letters)
            implements DomainEvent {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        bytes   | [1,200]
        bytes   | [128]
        bytes   | ["200"]
        bytes   | [" 200"]
        bytes   | [-129]
        bytes   | [1.5]
        bytes   | [""]
        bytes   | [null]
        bytes   | [true]
        flags   | [true,2]
        flags   | [0]
        flags   | ["1"]
        flags   | [""]
        flags   | [null]
        chunks  | [[1],[255]]
        boxed   | [200]
        shorts  | [40000]
        shorts  | [1.5]
        shorts  | [""]
        ints    | [3000000000]
        ints    | [1.5]
        ints    | [""]
        ints    | ["null"]
        longs   | [9223372036854775808]
        longs   | [""]
        ratios  | [9007199254740993]
        ratios  | ["9007199254740993"]
        ratios  | [""]
        singles | ["16777217"]
        letters | [65]
        letters | ["ab"]
        """)
    void anElementThatItsArrayWouldDistortIsUndecodable(String field, String value) {
        assertUndecodable(Primitives.class, "{\"" + field + "\":" + value + "}", field);
    }

    @Test
    void elementsThatFitTheirArrayAreRead() {
        Primitives read = (Primitives) decode(
                Primitives.class, "{\"bytes\":[-128,0,127],\"flags\":[true,false],\"chunks\":[\"yA==\",\"1234\",[]]}");

        assertThat(read.bytes()).containsExactly(-128, 0, 127);
        assertThat(read.flags()).containsExactly(true, false);
        assertThat(read.chunks()).containsExactly(new byte[] {-56}, new byte[] {-41, 109, -8}, new byte[0]);
    }

    @EventName("e")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @JsonIgnoreProperties("removed")
    record Omitting(EventMetadata metadata, String note) implements DomainEvent {}

    @Test
    void anUnknownValueBesideAnOmittedOneMayBeARenameUntilItIsNamed() {
        assertUndecodable(Omitting.class, "{\"remark\":\"n\"}", "remark", "note", "@JsonIgnoreProperties");
        assertThat(decode(Omitting.class, "{\"removed\":\"n\"}")).isEqualTo(new Omitting(metadata, null));
    }
}
