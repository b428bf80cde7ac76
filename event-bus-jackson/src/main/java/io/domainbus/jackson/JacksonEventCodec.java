package io.domainbus.jackson;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.UndecodableEvent;
import io.domainbus.spi.EventNames;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stores an event's fields as a JSON object, under its {@link EventName}. It writes no Java class name and decodes only
 * to registered types, so classes can be renamed and moved. Immutable, and safe to use from any thread.
 *
 * <p>An event may take 1 MB (1,000,000 bytes), the text of its metadata included. The first event of each type is also
 * decoded on trial, so a type that could never be read back is refused when it is published.
 */
public final class JacksonEventCodec implements EventCodec {
    private static final int MAX_BYTES = 1_000_000;

    private final EventTypes types;
    private final Consumer<JsonMapper.Builder> settings;
    private final Map<String, Consumer<ObjectNode>> upcasters;
    private final EventData json;
    private final Set<Class<?>> readBack = ConcurrentHashMap.newKeySet();

    /** The stored form of decoded events that had unknown fields, for as long as those events are in use. */
    private final Map<DomainEvent, EncodedEvent> partlyRead = Collections.synchronizedMap(new WeakHashMap<>());

    private JacksonEventCodec(
            EventTypes types, Consumer<JsonMapper.Builder> settings, Map<String, Consumer<ObjectNode>> upcasters) {
        this.types = types;
        this.settings = settings;
        this.upcasters = upcasters;
        JsonMapper.Builder builder = StoredJson.builder();
        settings.accept(builder);
        this.json = new EventData(builder);
    }

    /**
     * Returns a codec for these types. A sealed type brings its permitted subtypes, and the events of event-bus-sync are
     * known without being listed.
     *
     * @throws IllegalArgumentException if a type has no {@link EventName}, shares one, or is abstract and not sealed
     */
    @SafeVarargs
    public static JacksonEventCodec of(Class<? extends DomainEvent>... types) {
        List<Class<?>> roots = new ArrayList<>();
        for (Class<?> type : types) {
            roots.add(Checks.notNull(type, "type"));
        }
        return new JacksonEventCodec(new EventTypes(roots), builder -> {}, Map.of());
    }

    /**
     * Returns a codec that edits the data of each event stored under the name before decoding it. Upcasters of one name
     * run in the order they were added. One that throws makes the event undecodable.
     *
     * @param name a type's former name, or its present one if the upcaster can tell the old shape from the new
     */
    public JacksonEventCodec withUpcaster(String name, Consumer<ObjectNode> upcaster) {
        if (!knows(Checks.notNull(name, "name"))) {
            throw new IllegalArgumentException(unknown(name));
        }
        Map<String, Consumer<ObjectNode>> all = new HashMap<>(upcasters);
        all.merge(name, Checks.notNull(upcaster, "upcaster"), Consumer::andThen);
        return new JacksonEventCodec(types, settings, all);
    }

    /** Returns a codec whose mapper, which starts as {@link StoredJson#builder()}, is adjusted: to add a module, say. */
    public JacksonEventCodec withMapper(Consumer<JsonMapper.Builder> adjust) {
        return new JacksonEventCodec(types, settings.andThen(Checks.notNull(adjust, "adjust")), upcasters);
    }

    /**
     * {@inheritDoc} An {@link UndecodableEvent}, and an event that this codec decoded with fields it did not know, encode
     * to the bytes that they came from. So older code that passes a newer event on takes nothing away from it.
     */
    @Override
    public EncodedEvent encode(DomainEvent event) {
        if (Checks.notNull(event, "event") instanceof UndecodableEvent undecodable) {
            return undecodable.encoded();
        }
        EventMetadata metadata = Checks.notNull(event.metadata(), "metadata");
        EncodedEvent original = partlyRead.isEmpty() ? null : partlyRead.get(event);
        if (original != null) {
            return original;
        }
        Class<?> type = event.getClass();
        String name = types.nameOf(type);
        try {
            byte[] data = json.write(event, MAX_BYTES - textBytes(metadata));
            if (!readBack.contains(type)) {
                read(type, metadata, data, () -> {});
                readBack.add(type);
            }
            return new EncodedEvent(metadata, name, data);
        } catch (IOException | RuntimeException failure) {
            throw new IllegalArgumentException(
                    EventNames.describe(event) + " cannot be encoded: " + reason(failure), failure);
        }
    }

    @Override
    public DomainEvent decode(EncodedEvent encoded) {
        Class<?> type = types.named(encoded.name());
        if (type == null) {
            return new UndecodableEvent(encoded, unknown(encoded.name()));
        }
        try {
            Consumer<ObjectNode> upcaster = upcasters.get(encoded.name());
            byte[] data = upcaster == null ? encoded.data() : json.rewrite(encoded.data(), upcaster);
            AtomicBoolean hasUnknownFields = new AtomicBoolean();
            DomainEvent event = read(type, encoded.metadata(), data, () -> hasUnknownFields.set(true));
            if (hasUnknownFields.get()) {
                partlyRead.remove(event); // an equal, earlier copy would stay the key, and may be collected sooner
                partlyRead.put(event, encoded);
            }
            return event;
        } catch (IOException | RuntimeException failure) {
            return new UndecodableEvent(encoded, reason(failure));
        }
    }

    @Override
    public boolean knows(String name) {
        return types.named(name) != null;
    }

    @Override
    public String contentType() {
        return "application/json";
    }

    private DomainEvent read(Class<?> type, EventMetadata metadata, byte[] data, Runnable onUnknownField)
            throws IOException {
        DomainEvent event = json.read(type, metadata, data, onUnknownField);
        if (!metadata.equals(event.metadata())) {
            throw new IOException(type.getName() + " does not keep the metadata that it is read with");
        }
        return event;
    }

    private static long textBytes(EventMetadata metadata) {
        return size(metadata.aggregateId())
                + size(metadata.correlationId())
                + size(metadata.causationId())
                + size(metadata.triggeredBy());
    }

    private static long size(@Nullable String text) {
        return text == null ? 0 : text.getBytes(UTF_8).length;
    }

    private static String unknown(String name) {
        return "no registered type has or had the name '" + Text.line(name) + "'";
    }

    private static String reason(Exception failure) {
        return failure.getMessage() == null ? failure.getClass().getName() : Text.line(failure.getMessage());
    }
}
