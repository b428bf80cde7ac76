package io.domainbus.jackson3;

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
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Stores an event's fields as a JSON object, under its {@link EventName}, with Jackson 3. It writes no Java class name
 * and decodes only to registered types, so classes can be renamed and moved. Immutable, and safe to use from any thread.
 *
 * <p>It refuses an event that would not come back with the same values, or that takes over 1 MB (1,000,000 bytes) with
 * the text of its metadata. A stored value that today's class cannot take makes the event undecodable.
 */
public final class Jackson3EventCodec implements EventCodec {
    private final JsonEventCodec codec;
    private final Consumer<JsonMapper.Builder> settings;

    private Jackson3EventCodec(JsonEventCodec codec, Consumer<JsonMapper.Builder> settings) {
        this.codec = codec;
        this.settings = settings;
    }

    /**
     * Returns a codec for these types. A sealed type brings its permitted subtypes, and the events of event-bus-sync are
     * known without being listed.
     *
     * @throws IllegalArgumentException if a type has no {@link EventName}, shares one, is abstract and not sealed, or
     *     holds a class with a databind annotation of Jackson 2
     */
    @SafeVarargs
    @SuppressWarnings("varargs") // the array is only read
    public static Jackson3EventCodec of(Class<? extends DomainEvent>... types) {
        Jackson3Binding binding = new Jackson3Binding(WithoutMetadata.mapper(StoredJson.builder()), true);
        return new Jackson3EventCodec(JsonEventCodec.of(Arrays.asList(types), binding), builder -> {});
    }

    /**
     * Returns a codec that edits the data of each event stored under the name before decoding it. Upcasters of one name
     * run in the order they were added. One that throws makes the event undecodable.
     *
     * @param name a type's former name, or its present one if the upcaster can tell the old shape from the new
     */
    public Jackson3EventCodec withUpcaster(String name, Consumer<ObjectNode> upcaster) {
        Checks.notNull(upcaster, "upcaster");
        return new Jackson3EventCodec(codec.withUpcaster(name, json -> upcaster.accept((ObjectNode) json)), settings);
    }

    /**
     * Returns a codec whose mapper, which starts as {@link StoredJson#builder()}, is adjusted: to add a module, say. As
     * classes then no longer tell how they are stored, it reads every event back before it accepts it.
     */
    public Jackson3EventCodec withMapper(Consumer<JsonMapper.Builder> adjust) {
        Consumer<JsonMapper.Builder> all = settings.andThen(Checks.notNull(adjust, "adjust"));
        JsonMapper.Builder builder = StoredJson.builder();
        all.accept(builder);
        return new Jackson3EventCodec(
                codec.withBinding(new Jackson3Binding(WithoutMetadata.mapper(builder), false)), all);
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

    /** Returns {@link Jackson3ValueCodec#standard()}. */
    @Override
    public ValueCodec values() {
        return Jackson3ValueCodec.standard();
    }
}
