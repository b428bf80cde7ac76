package io.domainbus.jackson;

import com.fasterxml.jackson.annotation.JsonFilter;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserSequence;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import com.fasterxml.jackson.databind.ser.impl.SimpleBeanPropertyFilter;
import com.fasterxml.jackson.databind.ser.impl.SimpleFilterProvider;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.domainbus.DomainEvent;
import io.domainbus.EventMetadata;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Writes an event's fields without its metadata, and puts the two together again. */
final class EventData {
    private static final String METADATA = "metadata";

    private final JsonMapper mapper;
    private final Map<Class<?>, ObjectReader> readers = new ConcurrentHashMap<>();

    EventData(JsonMapper.Builder settings) {
        mapper = settings.addMixIn(DomainEvent.class, Filtered.class)
                .filterProvider(new SimpleFilterProvider().addFilter(METADATA, new WithoutMetadata()))
                .addHandler(new UnknownFields())
                .build();
    }

    /** Fails as soon as the data has passed the limit. */
    byte[] write(DomainEvent event, long limit) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] source, int offset, int length) {
                if ((long) count + length > limit) {
                    throw new IllegalArgumentException("it is over the limit of 1 MB");
                }
                super.write(source, offset, length);
            }
        };
        mapper.writeValue(bytes, event);
        return bytes.toByteArray();
    }

    DomainEvent read(Class<?> type, EventMetadata metadata, byte[] data, Runnable onUnknownField) throws IOException {
        try (JsonParser fields = mapper.createParser(data);
                TokenBuffer opening = new TokenBuffer(mapper, false)) {
            if (fields.nextToken() != JsonToken.START_OBJECT) {
                throw new JsonParseException(fields, "the data is not a JSON object");
            }
            opening.writeStartObject();
            opening.writeFieldName(METADATA);
            opening.writeEmbeddedObject(metadata);
            return readers.computeIfAbsent(type, mapper::readerFor)
                    .withAttribute(UnknownFields.class, onUnknownField)
                    .readValue(JsonParserSequence.createFlattened(false, opening.asParser(), fields));
        }
    }

    byte[] rewrite(byte[] data, Consumer<ObjectNode> change) throws IOException {
        ObjectNode tree = mapper.readerFor(ObjectNode.class)
                .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .readValue(data);
        change.accept(tree);
        return mapper.writeValueAsBytes(tree);
    }

    private static final class UnknownFields extends DeserializationProblemHandler {
        @Override
        public boolean handleUnknownProperty(
                DeserializationContext context, JsonParser json, JsonDeserializer<?> reader, Object bean, String name) {
            if (context.getAttribute(UnknownFields.class) instanceof Runnable listener) {
                listener.run();
            }
            return false;
        }
    }

    @JsonFilter(METADATA)
    private interface Filtered {}

    /** Only the outermost event loses its metadata; one that it holds keeps its own. */
    private static final class WithoutMetadata extends SimpleBeanPropertyFilter {
        @Override
        public void serializeAsField(
                Object event, JsonGenerator json, SerializerProvider provider, PropertyWriter field) throws Exception {
            if (json.getOutputContext().getNestingDepth() > 1
                    || !field.getName().equals(METADATA)) {
                field.serializeAsField(event, json, provider);
            }
        }
    }
}
