package io.domainbus.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.UndecodableEvent;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The event codec behind both bindings. Immutable, and safe to use from any thread. */
public final class JsonEventCodec implements EventCodec {
    private static final int MAX_BYTES = 1_000_000;

    private final EventTypes types;
    private final Binding binding;
    private final Map<String, Consumer<Object>> upcasters;
    private final Comparison comparison;
    private final Map<Class<?>, StoredType> storedTypes = new ConcurrentHashMap<>();

    /** Of the decoded events that would not write all that they were read from. */
    private final Origins origins = new Origins();

    private JsonEventCodec(EventTypes types, Binding binding, Map<String, Consumer<Object>> upcasters) {
        this.types = types;
        this.binding = binding;
        this.upcasters = upcasters;
        this.comparison = new Comparison(binding);
    }

    public static JsonEventCodec of(List<Class<?>> roots, Binding binding) {
        roots.forEach(root -> Checks.notNull(root, "type"));
        EventTypes types = new EventTypes(roots);
        types.all().forEach(binding.generation()::requireUnderstoodThroughout);
        return new JsonEventCodec(types, binding, Map.of());
    }

    /** The upcaster is given the binding's {@code ObjectNode}. */
    public JsonEventCodec withUpcaster(String name, Consumer<Object> upcaster) {
        if (!knows(Checks.notNull(name, "name"))) {
            throw new IllegalArgumentException(unknown(name));
        }
        Map<String, Consumer<Object>> all = new HashMap<>(upcasters);
        all.merge(name, upcaster, Consumer::andThen);
        return new JsonEventCodec(types, binding, all);
    }

    public JsonEventCodec withBinding(Binding other) {
        return new JsonEventCodec(types, other, upcasters);
    }

    @Override
    public EncodedEvent encode(DomainEvent event) {
        if (Checks.notNull(event, "event") instanceof UndecodableEvent undecodable) {
            return undecodable.encoded();
        }
        EventMetadata metadata = Checks.notNull(event.metadata(), "metadata");
        String name = types.nameOf(event.getClass());
        try {
            EncodedEvent origin = origins.of(event);
            if (origin != null && comparison.same(event, decode(origin))) { // unless it has been modified since
                return origin;
            }
            StoredType type = storedType(event.getClass());
            EncodedEvent encoded = new EncodedEvent(metadata, name, type.write(writer -> bytes(writer, event)));
            if (upcasters.containsKey(name) || !type.isPlain(event)) {
                type.verify(event, new Data(upcast(encoded, event.getClass())));
            }
            return encoded;
        } catch (RuntimeException failure) {
            throw new IllegalArgumentException(
                    EventNames.describe(event) + " cannot be encoded: " + reason(failure), failure);
        }
    }

    @Override
    public DomainEvent decode(EncodedEvent encoded) {
        Class<?> type = types.named(encoded.name());
        if (type == null) {
            return new UndecodableEvent(
                    encoded, unknown(encoded.name()) + ". Register its type, or list the name in a type's 'formerly'.");
        }
        try {
            if (encoded.data().length == 0) {
                return withoutData(encoded, type);
            }
            EncodedEvent current = upcast(encoded, type);
            StoredType.Read read = readAroundMetadata(current, type);
            DomainEvent event = (DomainEvent) read.value();
            if (!read.whole()) {
                origins.put(event, current);
            }
            return event;
        } catch (RuntimeException failure) {
            return new UndecodableEvent(encoded, reason(failure));
        }
    }

    @Override
    public boolean knows(String name) {
        return types.named(name) != null;
    }

    @Override
    public Map<String, Class<?>> types() {
        return types.byName();
    }

    @Override
    public String contentType() {
        return "application/json";
    }

    /** Another producer may send an event with no data at all, which suits only a class that would not be left with zeroes. */
    private DomainEvent withoutData(EncodedEvent encoded, Class<?> type) {
        EncodedEvent empty = upcast(new EncodedEvent(encoded.metadata(), encoded.name(), "{}".getBytes(UTF_8)), type);
        DomainEvent event = (DomainEvent) read(empty, type).value();
        if (Arrays.equals(empty.data(), "{}".getBytes(UTF_8))
                && !Arrays.equals(empty.data(), storedType(type).write(writer -> bytes(writer, event)))) {
            throw new Refusal("it has no data, and " + type.getSimpleName() + " has fields");
        }
        return event;
    }

    /** Another producer's data may have a field named {@code metadata}, which is then unknown like any other. */
    private StoredType.Read readAroundMetadata(EncodedEvent encoded, Class<?> type) {
        try {
            return read(encoded, type);
        } catch (Refusal refusal) {
            if (!new String(encoded.data(), UTF_8).contains('"' + Binding.METADATA + '"')) {
                throw refusal;
            }
            byte[] rest;
            try {
                rest = binding.rewrite(encoded.data(), tree -> binding.remove(tree, Binding.METADATA));
            } catch (IOException | RuntimeException noObject) {
                throw refusal;
            }
            return new StoredType.Read(
                    read(new EncodedEvent(encoded.metadata(), encoded.name(), rest), type)
                            .value(),
                    false);
        }
    }

    private StoredType.Read read(EncodedEvent encoded, Class<?> type) {
        return storedType(type).read(new Data(encoded), "give the event an upcaster");
    }

    private StoredType storedType(Class<?> type) {
        StoredType known = storedTypes.get(type);
        return known != null
                ? known
                : storedTypes.computeIfAbsent(type, unseen -> new StoredType(type, binding, comparison));
    }

    private EncodedEvent upcast(EncodedEvent encoded, Class<?> type) {
        Consumer<Object> upcaster = upcasters.get(encoded.name());
        try {
            return upcaster == null
                    ? encoded
                    : new EncodedEvent(
                            encoded.metadata(), types.nameOf(type), binding.rewrite(encoded.data(), upcaster));
        } catch (IOException failure) {
            throw new Refusal(reason(failure), failure);
        }
    }

    /** Fails as soon as the data has passed the limit. */
    private static byte[] bytes(Binding.Writer writer, DomainEvent event) throws IOException {
        EventMetadata metadata = event.metadata();
        long limit = MAX_BYTES
                - size(metadata.aggregateId())
                - size(metadata.correlationId())
                - size(metadata.causationId())
                - size(metadata.triggeredBy());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(0) {
            @Override
            public synchronized void write(byte[] source, int offset, int length) {
                if ((long) count + length > limit) {
                    throw new Refusal("it is over the limit of 1 MB");
                }
                super.write(source, offset, length);
            }
        };
        writer.write(event, bytes);
        return bytes.toByteArray();
    }

    private static long size(@Nullable String text) {
        return text == null ? 0 : text.getBytes(UTF_8).length;
    }

    private static String unknown(String name) {
        return "no registered type has or had the name '" + Text.line(name) + "'";
    }

    private static String reason(Exception failure) {
        String message = failure.getMessage();
        if (message == null) {
            return failure.getClass().getName();
        }
        return failure instanceof Refusal ? message : Text.line(message);
    }

    private record Data(EncodedEvent encoded) implements StoredType.Document {
        @Override
        public @Nullable Object readWith(Binding.Reader reader) throws IOException {
            Object read = reader.read(encoded.metadata(), encoded.data());
            if (read instanceof DomainEvent event && !encoded.metadata().equals(event.metadata())) {
                throw new Refusal(event.getClass().getName() + " does not keep the metadata that it is read with."
                        + " Give it a field, and a constructor parameter, named 'metadata'.");
            }
            return read;
        }

        @Override
        public boolean isWrittenBy(Binding.Writer writer, Object value) throws IOException {
            return Arrays.equals(encoded.data(), bytes(writer, (DomainEvent) value));
        }
    }
}
