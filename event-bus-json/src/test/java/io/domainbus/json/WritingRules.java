package io.domainbus.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonManagedReference;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import java.beans.Transient;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An event is refused, with its field and a fix, or comes back with the same values. */
@SuppressWarnings({"JavaUtilDate", "ArrayRecordComponent"}) // applications do store them
abstract class WritingRules extends Scenario {
    record Sku(String code) {}

    WritingRules(Codecs codecs) {
        super(codecs);
    }

    @EventName("e")
    record Reserved(EventMetadata metadata, Sku main, Map<Sku, Integer> lines) implements DomainEvent {}

    record Pair(int left, int right) {}

    @EventName("e")
    record Paired(EventMetadata metadata, Pair first, Map<Pair, Integer> pairs) implements DomainEvent {}

    record Code(@JsonValue String text) {
        @JsonCreator
        Code {}
    }

    @EventName("e")
    record Counted(EventMetadata metadata, Map<Code, Integer> counts) implements DomainEvent {}

    @Test
    void aRecordIsAKeyOnlyIfItSaysHowToBeText() {
        assertRefused(new Reserved(metadata, null, Map.of(new Sku("A1"), 2)), "Reserved.lines", "@JsonValue");
        assertRefused(new Paired(metadata, null, Map.of(new Pair(1, 2), 2)), "Paired.pairs", "@JsonValue");
        assertKept(new Counted(metadata, Map.of(new Code("A1"), 2)));
    }

    @EventName("e")
    record Edited(EventMetadata metadata, Map<String, Object> changes) implements DomainEvent {}

    @Test
    void anObjectFieldTakesWhatJsonCanTellApart() {
        for (Object value : List.of(
                "text",
                true,
                5,
                5_000_000_000L,
                0.1,
                List.of(1, Map.of("a", "b")),
                new BigDecimal("12345678901234567.89"))) {
            assertKept(new Edited(metadata, Map.of("total", value)));
        }
        for (Object value : List.of(5L, 1.5f, new BigDecimal("19.90"), Instant.EPOCH, Set.of(1), 'c', Double.NaN)) {
            assertRefused(new Edited(metadata, Map.of("total", value)), "Edited.changes[total]", "own type");
        }
    }

    @EventName("e")
    record Changed<T>(EventMetadata metadata, T after) implements DomainEvent {}

    record Box<T>(T content) {}

    @EventName("e")
    record Boxed(EventMetadata metadata, Box<List<Sku>> box) implements DomainEvent {}

    @Test
    void everyEventIsCheckedNotOnlyTheFirstOfItsClass() {
        EventCodec codec = codecs.of(Changed.class);
        assertRoundTrip(codec, new Changed<>(metadata, "text"));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> codec.encode(new Changed<>(metadata, new Sku("A1"))))
                .withMessageContainingAll("Changed.after", "Sku", "type variable");
    }

    @Test
    void aGenericWrapperWithItsArgumentDeclaredIsKept() {
        assertKept(new Boxed(metadata, new Box<>(List.of(new Sku("A1")))));
    }

    @EventName("e")
    record Greeted(EventMetadata metadata, String name) implements DomainEvent {
        public String getName() {
            return name.isEmpty() ? name : "Dear " + name;
        }
    }

    @EventName("e")
    record Scaled(EventMetadata metadata, List<Cents> amounts) implements DomainEvent {}

    record Cents(long value) {
        Cents {
            value *= 100;
        }
    }

    @EventName("e")
    record Shouted(EventMetadata metadata, String text) implements DomainEvent {
        @Override
        public String text() {
            return text.replace('.', '!');
        }
    }

    @Test
    void aGetterAccessorOrConstructorMustNotChangeTheValue() {
        assertKept(new Greeted(metadata, ""));
        assertRefused(new Greeted(metadata, "Ann"), "Greeted.name", "Rename such a getter");
        assertKept(new Scaled(metadata, List.of(new Cents(0))));
        assertRefused(new Scaled(metadata, List.of(new Cents(0), new Cents(1))), "Scaled.amounts[1].value");
        assertKept(new Shouted(metadata, "Hi"));
        assertRefused(new Shouted(metadata, "Hi."), "Shouted.text");
    }

    @EventName("e")
    record Tidy(EventMetadata metadata, String title, List<String> tags, Set<Sku> skus, String... more)
            implements DomainEvent {
        Tidy {
            title = title.strip();
            tags = new ArrayList<>(tags);
            skus = Set.copyOf(skus);
        }

        public boolean isUntagged() {
            return tags.isEmpty();
        }
    }

    @Test
    void aConstructorMayTidyAndAGetterMayCompute() {
        Set<Sku> skus = IntStream.range(0, 500).mapToObj(n -> new Sku("s" + n)).collect(Collectors.toSet());
        assertKept(new Tidy(metadata, " Milk ", List.of("a"), skus, "x"));
    }

    record Setting(String name, String text) implements Map.Entry<String, Integer> {
        @Override
        public String getKey() {
            return name;
        }

        @Override
        public Integer getValue() {
            return text.length();
        }

        @Override
        public Integer setValue(Integer value) {
            throw new UnsupportedOperationException();
        }
    }

    record Overloaded(int on, boolean isOn, String issuer) {
        Overloaded() {
            this("none");
        }

        Overloaded(String issuer) {
            this(0, false, issuer);
        }
    }

    @EventName("e")
    record Unusual(EventMetadata metadata, Setting setting) implements DomainEvent {}

    @EventName("e")
    record Constructed(EventMetadata metadata, Overloaded value) implements DomainEvent {}

    @Test
    void aRecordIsNotTakenForPlainIfJacksonTreatsItAsSomethingElse() {
        assertRefused(new Unusual(metadata, new Setting("a", "b")), "Unusual.setting");
        assertKept(new Constructed(metadata, new Overloaded(3, true, "me")));
    }

    @EventName("e")
    record Watched(EventMetadata metadata, List<Sku> skus, Instant at) implements DomainEvent {
        static final AtomicInteger copies = new AtomicInteger();

        Watched {
            if (!skus.isEmpty() && skus instanceof ArrayList) {
                copies.incrementAndGet();
            }
        }
    }

    @Test
    void aRecordOfPlainValuesIsNotReadBack() {
        EventCodec codec = codecs.of(Watched.class);
        Watched event = new Watched(metadata, List.of(new Sku("A1")), Instant.EPOCH);
        int before = Watched.copies.get();

        codec.encode(event);
        assertThat(Watched.copies).hasValue(before);

        codecs.inSnakeCase(codec).encode(event);
        assertThat(Watched.copies).hasValue(before + 1);
    }

    @EventName("e")
    record Stamped(EventMetadata metadata, Timestamp at) implements DomainEvent {}

    @Test
    void aTimestampIsKeptOnlyToTheMillisecond() {
        assertKept(new Stamped(metadata, Timestamp.valueOf("2024-01-01 10:00:00.123")));
        assertRefused(new Stamped(metadata, Timestamp.valueOf("2024-01-01 10:00:00.123456")), "Stamped.at", "Instant");
    }

    @EventName("e")
    record Filed(EventMetadata metadata, Path file, Calendar at) implements DomainEvent {}

    @Test
    void aJdkValueThatJacksonChangesIsRefusedWithItsOwnFix() {
        assertRefused(new Filed(metadata, Path.of("a"), null), "Filed.file", "absolute");
        assertRefused(
                new Filed(metadata, null, Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"))),
                "Filed.at",
                "Instant");
    }

    @EventName("e")
    record Zoned(EventMetadata metadata, ZonedDateTime at) implements DomainEvent {}

    @Test
    void everyZoneIsKeptAlsoInARepeatedHour() {
        EventCodec codec = codecs.of(Zoned.class);
        for (String zone : ZoneId.getAvailableZoneIds()) {
            if (!zone.equals("GMT0")) { // which the JDK cannot parse
                ZonedDateTime at = LocalDateTime.parse("2027-10-31T02:30").atZone(ZoneId.of(zone));
                assertRoundTrip(codec, new Zoned(metadata, at));
                assertRoundTrip(codec, new Zoned(metadata, at.withLaterOffsetAtOverlap()));
            }
        }
    }

    static class Fee {
        long cents = 5;
    }

    static class LateFee extends Fee {
        int days = 3;
    }

    /** As an ORM's lazy proxy: its own fields are empty, and its getters ask the entity behind it. */
    static class FeeProxy extends Fee {
        public long getCents() {
            return 7;
        }
    }

    @EventName("e")
    record Charged(EventMetadata metadata, List<Fee> fees) implements DomainEvent {}

    @Test
    void aSubclassOrProxyOfTheDeclaredClassIsRefused() {
        assertKept(new Charged(metadata, List.of(new Fee())));
        assertRefused(new Charged(metadata, List.of(new Fee(), new LateFee())), "fees[1]", "LateFee", "@JsonTypeInfo");
        assertRefused(new Charged(metadata, List.of(new FeeProxy())), "Charged.fees[0]", "proxy", "record");
    }

    sealed interface Shape {}

    record Circle(int radius) implements Shape {}

    public interface Named {
        String getName();
    }

    @EventName("e")
    record Drawn(EventMetadata metadata, List<Shape> shapes, Named by) implements DomainEvent {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes({@JsonSubTypes.Type(Card.class), @JsonSubTypes.Type(Cash.class)})
    sealed interface Payment {}

    record Card(String last4) implements Payment {}

    record Cash() implements Payment {}

    @EventName("e")
    record Settled(EventMetadata metadata, Map<String, List<Payment>> payments) implements DomainEvent {}

    @Test
    void anInterfaceNeedsTypeNames() {
        Named proxy = (Named) Proxy.newProxyInstance(
                Named.class.getClassLoader(), new Class<?>[] {Named.class}, (self, method, arguments) -> "Ann");

        assertKept(new Drawn(metadata, List.of(), null));
        assertRefused(new Drawn(metadata, List.of(new Circle(1)), null), "Drawn.shapes[0]", "Shape @JsonTypeInfo");
        assertRefused(new Drawn(metadata, List.of(), proxy), "Drawn.by");
        assertKept(new Settled(metadata, Map.of("a", List.of(new Card("1111"), new Cash()))));
    }

    static final class Page extends ArrayList<String> {
        int total = 99;
    }

    @EventName("e")
    record Held(EventMetadata metadata, List<String> list, Collection<String> any, SortedSet<String> sorted)
            implements DomainEvent {}

    @EventName("e")
    record Ranked(EventMetadata metadata, Set<String> order) implements DomainEvent {}

    @Test
    void aCollectionKeepsItsKindOrderAndOwnFields() {
        SortedSet<String> reversed = new TreeSet<>(Comparator.reverseOrder());
        reversed.addAll(List.of("a", "b"));
        EventCodec codec = codecs.of(Ranked.class);

        assertKept(new Held(metadata, Arrays.asList("a", null), List.of("b"), new TreeSet<>(Set.of("b", "a"))));
        assertRefused(new Held(metadata, new Page(), null, null), "Held.list", "Page");
        assertRefused(new Held(metadata, null, Set.of("a"), null), "Held.any");
        assertRefused(new Held(metadata, null, null, reversed), "Held.sorted", "comparator");
        Ranked ranked = new Ranked(metadata, new LinkedHashSet<>(List.of("z", "a", "m")));
        assertThat(((Ranked) codec.decode(codec.encode(ranked))).order()).containsExactly("z", "a", "m");
    }

    @Test
    @SuppressWarnings("IdentityHashMapUsage")
    void aWrapperDoesNotHideEqualElementsOrKeys() {
        Map<String, Integer> twice = new IdentityHashMap<>();
        twice.put("a", 1);
        twice.put(String.valueOf(new char[] {'a'}), 2);

        assertRefused(new Ranked(metadata, Collections.unmodifiableSet(twice.keySet())), "Ranked.order", "Use a List");
        assertRefused(new Keyed(metadata, Collections.unmodifiableMap(twice)), "Keyed.counts");
    }

    @EventName("e")
    record Keyed(EventMetadata metadata, Map<String, Integer> counts) implements DomainEvent {}

    @EventName("e")
    record Hidden(EventMetadata metadata, @Transient String note) implements DomainEvent {}

    @Test
    void aRecordIsNotTakenForPlainIfItHasAnAnnotationOfJavaBeans() {
        assertKept(new Hidden(metadata, null));
        assertRefused(new Hidden(metadata, "text"), "Hidden.note");
    }

    @Test
    void aGetterThatFailsIsNamedWithItsFix() {
        assertRefused(new ReadingRules.Fragile(metadata, null), "Fragile.length", "@JsonIgnore");
    }

    @EventName("e")
    record Edge(EventMetadata metadata, Optional<String> note, BigInteger number) implements DomainEvent {}

    @Test
    @SuppressWarnings("NullOptional")
    void plainTypesHaveValuesThatJsonDoesNotKeep() {
        assertRefused(new Edge(metadata, null, null), "Edge.note", "Optional.empty()");
        assertRefused(new Edge(metadata, Optional.empty(), BigInteger.TEN.pow(2_000)), "Edge.number");
    }

    @EventName("e")
    record Annotated(
            EventMetadata metadata,
            @JsonIgnore String secret,
            @JsonFormat(pattern = "yyyy-MM-dd HH:mm") LocalDateTime at)
            implements DomainEvent {}

    @Test
    void anAnnotationMustNotLoseAValue() {
        LocalDateTime minute = LocalDateTime.parse("2027-01-01T10:00");

        assertKept(new Annotated(metadata, null, minute));
        assertRefused(new Annotated(metadata, "hunter2", minute), "Annotated.secret");
        assertRefused(new Annotated(metadata, null, minute.plusSeconds(1)), "Annotated.at");
    }

    @Test
    void aRefusalNamesNoValue() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> codecs.of(Annotated.class).encode(new Annotated(metadata, "hunter2", null)))
                .withMessageNotContaining("hunter2");
    }

    static final class Order {
        @JsonManagedReference
        List<Line> lines = new ArrayList<>();

        transient int cachedHash = 1;
    }

    static final class Line {
        @JsonBackReference
        Order order;
    }

    static final class Link {
        Link next;
    }

    @EventName("e")
    record Linked(EventMetadata metadata, Order order, Link link) implements DomainEvent {}

    @Test
    void aCycleIsKeptIfJacksonIsToldOfIt() {
        Order order = new Order();
        order.cachedHash = 7;
        order.lines.add(new Line());
        order.lines.get(0).order = order;
        Link ring = new Link();
        ring.next = new Link();
        ring.next.next = ring;
        EventCodec codec = codecs.of(Linked.class);

        Order copy = ((Linked) codec.decode(codec.encode(new Linked(metadata, order, null)))).order();

        assertThat(copy.lines.get(0).order).isSameAs(copy);
        assertRefused(new Linked(metadata, null, ring), "Linked", "cannot be written");
    }

    static final class Money {
        final long cents;

        Money(int euros, int rest) {
            this.cents = euros * 100L + rest;
        }

        Money(double euros, boolean roundUp) {
            this.cents = (long) (euros * 100) + (roundUp ? 1 : 0);
        }
    }

    @EventName("e")
    record Priced(EventMetadata metadata, Money price) implements DomainEvent {}

    @Test
    void aClassThatCannotBeMadeIsRefusedWheneverItOccurs() {
        assertKept(new Priced(metadata, null));
        assertRefused(new Priced(metadata, new Money(1, 5)), "Priced.price", "-parameters");
    }

    @Test
    void anUpcasterOfThePresentNameMustLeaveNewEventsAlone() {
        EventCodec codec = codecs.upcasting(codecs.of(Ranked.class), "e", json -> json.replace("old", "new"));

        assertRoundTrip(codec, new Ranked(metadata, Set.of("a")));
        assertThatIllegalArgumentException().isThrownBy(() -> codec.encode(new Ranked(metadata, Set.of("old"))));
    }

    @EventName("e")
    record Wrapped(EventMetadata metadata, Greeted inner) implements DomainEvent {}

    @Test
    void valuesGetTheSameCare() {
        var values = codecs.of(Wrapped.class).values();
        Wrapped event = new Wrapped(metadata, new Greeted(metadata, ""));

        assertThat(values.decode(Wrapped.class, values.encode(Wrapped.class, event)))
                .isEqualTo(event);
        assertThat(values.encode(Sku.class, new Sku("😀"))).isEqualTo("{\"code\":\"😀\"}");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> values.encode(Fee.class, new LateFee()))
                .withMessageContainingAll("LateFee", "subclass");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> values.decode(Sku.class, "{\"name\":\"A1\"}"))
                .withMessageContainingAll("name", "code", "@JsonAlias", "resync()");
    }

    private void assertKept(DomainEvent event) {
        EventCodec codec = codecs.of(event.getClass());
        assertThat(codec.decode(codec.encode(event)))
                .hasSameClassAs(event)
                .usingRecursiveComparison()
                .isEqualTo(event);
    }

    private void assertRefused(DomainEvent event, String... words) {
        EventCodec codec = codecs.of(event.getClass());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> codec.encode(event))
                .withMessageContainingAll(words);
    }
}
