package io.domainbus.jackson;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventName;
import io.domainbus.UndecodableEvent;
import io.domainbus.ValueCodec;
import io.domainbus.json.JsonEventCodec;
import io.domainbus.support.Checks;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Stores an event's fields as a JSON object, under its {@link EventName}, with Jackson 2. It writes no Java class name
 * and decodes only to registered types, so classes can be renamed and moved. Immutable, and safe to use from any thread.
 *
 * <p>It refuses an event that would not come back with the same values, or that takes over 1 MB (1,000,000 bytes) with
 * the text of its metadata. A stored value that today's class cannot take makes the event undecodable.
 *
 * <p>The values are the same if every field that is not {@code transient} has the same class and contents, at any
 * depth. {@code equals} is not asked, and a list, set or map may come back as another implementation. So the codec also
 * refuses a null {@code Optional}, a {@code Timestamp} that is finer than a millisecond, a getter that returns
 * something other than its field, and a constructor that changes a value each time it runs.
 *
 * <p>A stored event is undecodable if:
 *
 * <ul>
 *   <li>a stored value has no field, while a field of the same object, or one of the same name elsewhere, has no stored
 *       value;
 *   <li>null is stored for a primitive, or empty text for a number, a time or a {@code UUID};
 *   <li>a number is stored for an enum, a boolean or a time that is not written as a number;
 *   <li>a number has more digits than its field can hold, or a time would lose a part;
 *   <li>a set or a map would merge stored elements or keys; or
 *   <li>an enum has no constant of the stored name, and Jackson has not been told what to read in its place.
 * </ul>
 */
public final class JacksonEventCodec implements EventCodec {
    private final JsonEventCodec codec;
    private final Consumer<JsonMapper.Builder> settings;

    private JacksonEventCodec(JsonEventCodec codec, Consumer<JsonMapper.Builder> settings) {
        this.codec = codec;
        this.settings = settings;
    }

    /**
     * Returns a codec for these types. A sealed type brings its permitted subtypes, and the events of event-bus-sync are
     * known without being listed.
     *
     * @throws IllegalArgumentException if a type has no {@link EventName}, shares one, is abstract and not sealed, or
     *     holds a class with a databind annotation of Jackson 3
     */
    @SafeVarargs
    @SuppressWarnings("varargs") // the array is only read
    public static JacksonEventCodec of(Class<? extends DomainEvent>... types) {
        JacksonBinding binding = new JacksonBinding(WithoutMetadata.mapper(StoredJson.builder()), true);
        return new JacksonEventCodec(JsonEventCodec.of(Arrays.asList(types), binding), builder -> {});
    }

    /**
     * Returns a codec that edits the data of each event stored under the name before decoding it. Upcasters of one name
     * run in the order they were added. One that throws makes the event undecodable.
     *
     * @param name a type's former name, or its present one if the upcaster can tell the old shape from the new
     */
    public JacksonEventCodec withUpcaster(String name, Consumer<ObjectNode> upcaster) {
        Checks.notNull(upcaster, "upcaster");
        return new JacksonEventCodec(codec.withUpcaster(name, json -> upcaster.accept((ObjectNode) json)), settings);
    }

    /**
     * Returns a codec whose mapper, which starts as {@link StoredJson#builder()}, is adjusted: to add a module, say. As
     * classes then no longer tell how they are stored, it reads every event back before it accepts it.
     */
    public JacksonEventCodec withMapper(Consumer<JsonMapper.Builder> adjust) {
        Consumer<JsonMapper.Builder> all = settings.andThen(Checks.notNull(adjust, "adjust"));
        JsonMapper.Builder builder = StoredJson.builder();
        all.accept(builder);
        return new JacksonEventCodec(
                codec.withBinding(new JacksonBinding(WithoutMetadata.mapper(builder), false)), all);
    }

    /**
     * {@inheritDoc} An {@link UndecodableEvent}, and an event that this codec decoded with fields it did not know, encode
     * to the data that they came from. So older code that passes a newer event on takes nothing away from it.
     */
    @Override
    public EncodedEvent encode(DomainEvent event) {
        return codec.encode(event);
    }

    @Override
    public DomainEvent decode(EncodedEvent encoded) {
        return codec.decode(encoded);
    }

    @Override
    public boolean knows(String name) {
        return codec.knows(name);
    }

    @Override
    public Map<String, Class<?>> types() {
        return codec.types();
    }

    @Override
    public String contentType() {
        return codec.contentType();
    }

    /** Returns {@link JacksonValueCodec#standard()}. */
    @Override
    public ValueCodec values() {
        return JacksonValueCodec.standard();
    }
}
