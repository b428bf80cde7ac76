package io.domainbus.jackson3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.jackson.JacksonEventCodec;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compiles events of random shapes, and stores random values of each with both codecs. An accepted event must come back
 * the same from both, and an ordinary one must be accepted. {@code -Ddomainbus.seeds=100} tries more.
 */
class RoundTripPropertyTest {
    private static final int SHAPES = 100;
    private static final int VALUES = 8;

    @TempDir
    Path folder;

    private int accepted;
    private int refused;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("domainbus.seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noEventIsAcceptedAndComesBackDifferent(long seed) throws Exception {
        Shapes generator = new Shapes(seed);
        List<Shapes.Shape> shapes =
                Stream.generate(generator::event).limit(SHAPES).toList();
        compile(generator, shapes);

        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            for (Shapes.Shape shape : shapes) {
                Object events = loader.loadClass("Generated")
                        .getMethod("of" + shape.type())
                        .invoke(null);
                check((DomainEvent[]) events, shape.ordinary());
            }
        }

        System.out.printf("Seed %d: %d accepted, %d refused%n", seed, accepted, refused);
        assertThat(accepted).isGreaterThan(SHAPES * VALUES);
        assertThat(refused).isGreaterThan(SHAPES);
    }

    private void check(DomainEvent[] events, boolean ordinary) {
        Class<? extends DomainEvent> type = events[0].getClass();
        List<EventCodec> codecs = List.of(JacksonEventCodec.of(type), Jackson3EventCodec.of(type));
        for (DomainEvent event : events) {
            String published = dump(event);
            List<EncodedEvent> stored = new ArrayList<>();
            for (EventCodec codec : codecs) {
                try {
                    stored.add(codec.encode(event));
                } catch (IllegalArgumentException refusal) {
                    assertThat(ordinary)
                            .as("%s refuses %s: %s", codec, published, refusal)
                            .isFalse();
                    refused++;
                    continue;
                }
                assertThat(dump(codec.decode(stored.get(stored.size() - 1))))
                        .as("%s", codec)
                        .isEqualTo(published);
                accepted++;
            }
            if (!stored.isEmpty()) { // the same bytes, so each codec also reads what the other stored
                assertThat(stored).as("stored by both: %s", published).hasSameSizeAs(codecs);
                assertThat(new String(stored.get(1).data(), UTF_8))
                        .isEqualTo(new String(stored.get(0).data(), UTF_8));
            }
        }
    }

    private void compile(Shapes generator, List<Shapes.Shape> shapes) throws Exception {
        StringBuilder factories = new StringBuilder();
        for (Shapes.Shape shape : shapes) {
            factories.append("public static DomainEvent[] of%s() { return new DomainEvent[] {%s}; }\n"
                    .formatted(
                            shape.type(),
                            String.join(
                                    ",\n",
                                    Stream.generate(shape.value()).limit(VALUES).toList())));
        }
        Path source = Files.writeString(
                folder.resolve("Generated.java"), generator.source("Generated", factories.toString()));
        String[] arguments = {"-parameters", "-proc:none", "-nowarn", "-encoding", "UTF-8", source.toString()};
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                .isZero();
    }

    /** Spells out every field and class, independently of the codec's own comparison. */
    private static String dump(Object value) {
        if (value == null) {
            return "null";
        } else if (value instanceof Map<?, ?> map) {
            return "map"
                    + map.entrySet().stream()
                            .map(each -> dump(each.getKey()) + "=" + dump(each.getValue()))
                            .sorted()
                            .toList();
        } else if (value instanceof Set<?> set) {
            return "set"
                    + set.stream().map(RoundTripPropertyTest::dump).sorted().toList();
        } else if (value instanceof Collection<?> list) {
            return "list" + list.stream().map(RoundTripPropertyTest::dump).toList();
        } else if (value instanceof Optional<?> optional) {
            return "optional(" + dump(optional.orElse(null)) + ")";
        }
        Class<?> type = value.getClass();
        if (type.isArray()) {
            return type.getName()
                    + IntStream.range(0, Array.getLength(value))
                            .mapToObj(i -> dump(Array.get(value, i)))
                            .toList();
        } else if (value instanceof Enum || !type.getName().startsWith("Generated")) {
            return type.getName() + ":" + value + (type == Date.class ? ((Date) value).toInstant() : "");
        }
        return type.getName()
                + Stream.of(type.getDeclaredFields())
                        .map(field -> dump(read(field, value)))
                        .toList();
    }

    private static Object read(Field field, Object owner) {
        try {
            field.setAccessible(true);
            return field.get(owner);
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
