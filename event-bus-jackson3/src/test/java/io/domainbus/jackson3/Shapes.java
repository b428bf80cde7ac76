package io.domainbus.jackson3;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates Java source: event classes of random shapes, and expressions that make random values of them. */
final class Shapes {
    /** @param ordinary whether every value must be accepted */
    record Shape(String type, boolean ordinary, Supplier<String> value) {}

    private static final String FIXED = """
            enum Status { NEW, PAID { @Override public String toString() { return "paid"; } } }
            record Sku(String code) {}
            record Box<T>(T content) {}
            static class Fee { long cents = 5; }
            static class LateFee extends Fee { int days = 3; }
            sealed interface Bare {}
            record Only(int n) implements Bare {}
            @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
            @JsonSubTypes({@JsonSubTypes.Type(Card.class), @JsonSubTypes.Type(Cash.class)})
            sealed interface Payment {}
            record Card(BigDecimal amount, double rate) implements Payment {}
            record Cash() implements Payment {}
            static final EventMetadata M = EventMetadata.of("a", 1);
            static <K, V> Map<K, V> map(K k1, V v1, K k2, V v2) {
                Map<K, V> map = new LinkedHashMap<>(); map.put(k1, v1); map.put(k2, v2); return map;
            }
            @SafeVarargs static <T> List<T> list(T... all) { return Arrays.asList(all); }
            """;

    private final Random random;
    private final List<Shape> scalars = new ArrayList<>();
    private final List<Shape> keys = new ArrayList<>();
    private final List<Shape> awkward = new ArrayList<>();
    private final StringBuilder declarations = new StringBuilder(FIXED);
    private int classes;

    Shapes(long seed) {
        random = new Random(seed);
        addOrdinaryScalars();
        addAwkwardScalars();
    }

    /** Declares an event class. Half of them hold only ordinary things. */
    Shape event() {
        return composite(random.nextBoolean(), 2, true);
    }

    String source(String className, String members) {
        return """
                import com.fasterxml.jackson.annotation.*;
                import io.domainbus.*;
                import java.math.*;
                import java.time.*;
                import java.util.*;
                public class %s {
                %s
                %s
                }""".formatted(className, declarations, members);
    }

    private void addOrdinaryScalars() {
        keys.add(oneOf("String", true, "\"\"", "\"a\"", "\"12\"", "\"null\"", "\"é😀/\\0\\n\"", "\" \""));
        keys.add(new Shape("Long", true, () -> (random.nextLong() >> random.nextInt(64)) + "L"));
        keys.add(new Shape("Integer", true, () -> "" + random.nextInt()));
        keys.add(new Shape("UUID", true, () -> "new UUID(%dL, 1)".formatted(random.nextLong())));
        keys.add(oneOf("Status", true, "Status.NEW", "Status.PAID"));
        scalars.addAll(keys);
        Supplier<String> instant = () -> "Instant.ofEpochSecond(%dL, %d)"
                .formatted(
                        random.nextLong(0, 5_000_000_000L), random.nextBoolean() ? 0 : random.nextInt(1_000_000_000));
        Supplier<String> zoned = () -> instant.get()
                + ".atZone(ZoneId.of(\"%s\"))"
                        .formatted(pick(
                                List.of("UTC", "Z", "-03:30", "Europe/Paris", "Asia/Kolkata", "UTC+01:00", "GMT")));
        scalars.addAll(List.of(
                oneOf("Boolean", true, "true", "false"),
                oneOf("Character", true, "'a'", "' '", "'7'", "(char) 0", "(char) 0xD83D"),
                oneOf("Byte", true, "(byte) -128", "(byte) 127"),
                oneOf("Short", true, "(short) -1", "Short.MAX_VALUE"),
                oneOf("Double", true, "-0.0", "Double.NaN", "1 / 0.0", "Double.MIN_VALUE", "1e23", "2e-3"),
                oneOf("byte[]", true, "new byte[1]", "new byte[] {-1, 0}"),
                oneOf(
                        "Locale",
                        true,
                        "Locale.ROOT",
                        "Locale.UK",
                        "Locale.GERMAN",
                        "Locale.forLanguageTag(\"zh-Hant-TW\")",
                        "Locale.forLanguageTag(\"sr-Latn\")"),
                oneOf("Year", true, "Year.of(2027)"),
                new Shape("Double", true, () -> "Double.longBitsToDouble(%dL)".formatted(random.nextLong())),
                new Shape("Float", true, () -> "Float.intBitsToFloat(%d)".formatted(random.nextInt())),
                new Shape("BigInteger", true, () -> "BigInteger.valueOf(%d).pow(9)".formatted(random.nextInt())),
                new Shape(
                        "BigDecimal",
                        true,
                        () -> "BigDecimal.valueOf(%dL, %d)"
                                .formatted(random.nextLong() >> random.nextInt(64), random.nextInt(-30, 30))),
                new Shape("Instant", true, instant),
                new Shape("ZonedDateTime", true, zoned),
                new Shape("OffsetDateTime", true, () -> zoned.get() + ".toOffsetDateTime()"),
                new Shape("LocalDateTime", true, () -> zoned.get() + ".toLocalDateTime()"),
                new Shape("LocalDate", true, () -> zoned.get() + ".toLocalDate()"),
                new Shape("LocalTime", true, () -> zoned.get() + ".toLocalTime()"),
                new Shape("YearMonth", true, () -> "YearMonth.from(" + zoned.get() + ")"),
                new Shape("Month", true, () -> zoned.get() + ".getMonth()"),
                new Shape("Date", true, () -> "Date.from(" + instant.get() + ")"),
                new Shape(
                        "Duration",
                        true,
                        () -> "Duration.ofNanos(%dL)".formatted(random.nextLong() >> random.nextInt(64))),
                new Shape("Period", true, () -> "Period.of(1, -14, %d)".formatted(random.nextInt())),
                oneOf("Payment", true, "new Card(new BigDecimal(\"19.90\"), -0.0)", "new Cash()")));
    }

    private void addAwkwardScalars() {
        awkward.addAll(List.of(
                new Shape("Object", false, () -> pick(scalars).value().get()),
                oneOf("Object", false, "new Sku(\"a\")", "list(1, 2L)", "Set.of(1)", "Map.of(1, 2)", "new int[] {1}"),
                oneOf("Number", false, "1", "1L", "0.5", "0.5f", "new BigDecimal(\"0.50\")", "BigInteger.ONE"),
                oneOf("String", false, "\"lone \" + (char) 0xD83D", "\"\" + (char) 0xDE00"),
                oneOf("Sku", false, "new Sku(\"a\")", "new Sku(null)"),
                oneOf("Fee", false, "new Fee()", "new LateFee()"),
                oneOf("Bare", false, "new Only(1)"),
                oneOf("CharSequence", false, "\"a\"", "new StringBuilder(\"a\")"),
                oneOf("Collection<Integer>", false, "List.of(1)", "Set.of(1)"),
                oneOf("Date", false, "new Date(1)", "new java.sql.Timestamp(1)", "new java.sql.Date(1)"),
                oneOf("java.sql.Timestamp", false, "java.sql.Timestamp.from(Instant.ofEpochSecond(1, 1))"),
                oneOf(
                        "Locale",
                        false,
                        "Locale.forLanguageTag(\"de-DE-u-co-phonebk\")",
                        "new Locale(\"no\", \"NO\", \"NY\")"),
                oneOf("Set<byte[]>", false, "Set.of(new byte[0], new byte[0])"),
                oneOf("BigDecimal", false, "new BigDecimal(\"1e999999\")", "BigDecimal.TEN.pow(1200)"),
                oneOf("Instant", false, "Instant.MAX", "Instant.MIN", "Instant.ofEpochSecond(-59_999_999_999L, 1)"),
                oneOf("LocalDate", false, "LocalDate.MAX", "LocalDate.of(-1, 1, 1)", "LocalDate.of(1, 1, 1)"),
                oneOf("YearMonth", false, "YearMonth.of(10_000, 1)"),
                oneOf(
                        "Duration",
                        false,
                        "Duration.ofSeconds(Long.MIN_VALUE)",
                        "Duration.ofSeconds(Long.MIN_VALUE, 1)",
                        "Duration.ofSeconds(Long.MAX_VALUE, 1)",
                        "Duration.ofMillis(-60_001)"),
                oneOf(
                        "OffsetDateTime",
                        false,
                        "OffsetDateTime.MAX",
                        "OffsetDateTime.parse(\"2027-01-01T10:00+01:02:03\")"),
                oneOf(
                        "ZonedDateTime",
                        false,
                        "Instant.EPOCH.atZone(ZoneId.of(\"GMT0\"))",
                        "LocalDate.of(1800, 1, 1).atStartOfDay(ZoneId.of(\"Europe/Paris\"))")));
    }

    private Shape any(boolean ordinary, int depth) {
        int kind = random.nextInt(depth == 0 ? 4 : 11);
        if (kind < 4) {
            return pick(ordinary || random.nextInt(3) > 0 ? scalars : awkward);
        } else if (kind > 8) {
            return composite(ordinary, depth - 1, false);
        }
        Shape of = any(ordinary, depth - 1);
        Shape key = ordinary || random.nextBoolean() ? pick(keys) : any(false, 0);
        Supplier<String> one = () -> "(%s) (%s)".formatted(of.type(), of.value().get());
        Supplier<String> each = () -> orNull(of, ordinary);
        Supplier<String> list = () -> "Generated.<%s>list(%s)"
                .formatted(
                        of.type(),
                        Stream.generate(each).limit(random.nextInt(2) * 2L).collect(joining(", ")));
        return switch (kind) {
            case 4 -> new Shape("List<" + of.type() + ">", ordinary, list);
            case 5 ->
                new Shape(
                        "Set<" + of.type() + ">",
                        ordinary,
                        () -> "new HashSet<%s>(%s)".formatted(of.type(), list.get()));
            case 6 ->
                ordinary && of.type().startsWith("Optional")
                        ? of
                        : new Shape(
                                "Optional<" + of.type() + ">",
                                ordinary,
                                () -> "Optional.<%s>ofNullable(%s)".formatted(of.type(), each.get()));
            case 7 ->
                new Shape("Box<" + of.type() + ">", ordinary, () -> "new Box<%s>(%s)".formatted(of.type(), one.get()));
            default ->
                new Shape(
                        "Map<%s, %s>".formatted(key.type(), of.type()),
                        ordinary,
                        () -> "Generated.<%s, %s>map(%s, %s, %s, %s)"
                                .formatted(
                                        key.type(),
                                        of.type(),
                                        key.value().get(),
                                        each.get(),
                                        key.value().get(),
                                        each.get()));
        };
    }

    /** A record or a class with a constructor. Its first field is a number, which a quirk may change or drop. */
    private Shape composite(boolean ordinary, int depth, boolean event) {
        String name = "T" + classes++;
        List<Shape> fields = Stream.generate(() -> any(ordinary, depth))
                .limit(random.nextInt(1, 4))
                .toList();
        List<String> parameters =
                new ArrayList<>(event ? List.of("EventMetadata metadata", "int n") : List.of("int n"));
        IntStream.range(0, fields.size())
                .forEach(i -> parameters.add(fields.get(i).type() + " f" + i));
        String header = String.join(", ", parameters);
        String quirk =
                ordinary || random.nextInt(3) > 0 ? "" : pick(List.of("getter", "accessor", "constructor", "ignore"));
        String change = quirk.equals("constructor") ? "n = n * 2;" : "n = Math.abs(n);";
        String body = switch (quirk) {
            case "getter" -> "public int getN() { return n / 2 * 2; }";
            case "accessor" -> "public int n() { return n / 2 * 2; }";
            case "ignore" -> "@JsonIgnore public int getN() { return n; }";
            default ->
                pick(List.of(
                        "",
                        "public boolean isZero() { return n == 0; }",
                        "public boolean equals(Object o) { return this == o; }"));
        };
        String role = event ? " implements DomainEvent" : "";
        declarations.append(event ? "@EventName(\"e\") " : "");
        if (random.nextInt(3) > 0) {
            declarations.append("record %s(%s)%s { %s { %s } %s }\n".formatted(name, header, role, name, change, body));
        } else {
            declarations.append("static final class %s%s { %s public %s(%s) { %s %s } %s %s }\n"
                    .formatted(
                            name,
                            role,
                            parameters.stream()
                                    .map(each -> "private final " + each + ";")
                                    .collect(joining(" ")),
                            name,
                            header,
                            change,
                            parameters.stream()
                                    .map(each -> each.replaceAll(".* (\\w+)", "this.$1 = $1;"))
                                    .collect(joining(" ")),
                            event ? "public EventMetadata metadata() { return metadata; }" : "",
                            body));
        }
        return new Shape(
                name,
                ordinary,
                () -> "new %s(%s%d, %s)"
                        .formatted(
                                name,
                                event ? "M, " : "",
                                random.nextInt(3),
                                fields.stream()
                                        .map(field -> orNull(field, ordinary))
                                        .collect(joining(", "))));
    }

    private String orNull(Shape shape, boolean ordinary) {
        boolean mayBeNull = !(ordinary && shape.type().startsWith("Optional"));
        return mayBeNull && random.nextInt(8) == 0 ? "null" : shape.value().get();
    }

    private Shape oneOf(String type, boolean ordinary, String... values) {
        return new Shape(type, ordinary, () -> pick(List.of(values)));
    }

    private <T> T pick(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
