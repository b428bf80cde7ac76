package io.domainbus.jackson;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonParserSequence;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.ClassUtil;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.domainbus.EventMetadata;
import io.domainbus.json.Binding;
import io.domainbus.json.FieldAudit;
import io.domainbus.json.Generation;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Member;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Jackson 2, as the shared logic needs it. */
final class JacksonBinding implements Binding {
    /** Reads a JSON object as maps, lists and scalars, whatever the application has set. */
    static final ObjectReader UNTYPED = StoredJson.builder().build().readerFor(Map.class);

    private final ObjectMapper mapper;
    private final ObjectMapper strict;
    private final ObjectMapper auditing;
    private final boolean standard;

    JacksonBinding(ObjectMapper settings, boolean standard) {
        this.mapper = settings.copy()
                .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .registerModules(CheckedScalar.module(this), CheckedElements.module(), CheckedSize.module());
        this.strict = mapper.copy()
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .registerModule(StrictReader.module());
        this.auditing = mapper.copy().registerModule(AuditedObject.module());
        this.standard = standard;
    }

    @Override
    public Generation generation() {
        return Generation.JACKSON_2;
    }

    @Override
    public boolean isStandard() {
        return standard;
    }

    @Override
    public Writer writer(Class<?> type) {
        return new TypeWriter(mapper.writerFor(type));
    }

    @Override
    public Reader reader(Class<?> type) {
        return new TypeReader(mapper, whole(mapper, type));
    }

    @Override
    public Reader strictReader(Class<?> type, boolean complete) {
        ObjectReader reader = whole(strict, type);
        return new StrictReader(
                complete ? reader.with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES) : reader);
    }

    @Override
    public Reader auditedReader(Class<?> type, FieldAudit audit) {
        return new TypeReader(auditing, whole(auditing, type).withAttribute(FieldAudit.class, audit));
    }

    @Override
    public String toJson(Object value) {
        try {
            return mapper.writeValueAsString(value);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public Map<String, @Nullable Object> fieldsOf(Object value) throws IOException {
        return UNTYPED.readValue(mapper.writeValueAsString(value));
    }

    @Override
    public byte[] rewrite(byte[] data, Consumer<Object> change) throws IOException {
        ObjectNode tree = whole(mapper, ObjectNode.class).readValue(data);
        change.accept(tree);
        return mapper.writeValueAsBytes(tree);
    }

    @Override
    public void remove(Object tree, String field) {
        ((ObjectNode) tree).remove(field);
    }

    @Override
    public boolean isTree(Object value) {
        return value instanceof JsonNode;
    }

    @Override
    public Module jackson() {
        return ObjectMapper.class.getModule();
    }

    @Override
    public void open(Member member) {
        ClassUtil.checkAndFixAccess(member, true);
    }

    @Override
    public Fault faultOf(Exception failure) {
        String path = failure instanceof JsonMappingException mapping
                ? mapping.getPath().stream()
                        .map(step -> step.getIndex() >= 0 ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                        .collect(Collectors.joining())
                : "";
        return new Fault(
                path,
                failure instanceof JsonProcessingException json ? json.getOriginalMessage() : failure.getMessage(),
                failure instanceof InvalidDefinitionException invalid && invalid.getType() != null
                        ? invalid.getType().getRawClass()
                        : null);
    }

    /** The mapper itself must allow trailing tokens, as a deserializer may call on it to read one part. */
    private static ObjectReader whole(ObjectMapper mapper, Class<?> type) {
        return mapper.readerFor(type).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    }

    private record TypeWriter(ObjectWriter writer) implements Writer {
        @Override
        public void write(Object value, OutputStream bytes) throws IOException {
            writer.writeValue(bytes, value);
        }

        @Override
        public String write(Object value) throws IOException {
            return writer.writeValueAsString(value);
        }
    }

    private record TypeReader(ObjectMapper mapper, ObjectReader reader) implements Reader {
        @Override
        public @Nullable Object read(EventMetadata metadata, byte[] data) throws IOException {
            try (JsonParser fields = mapper.createParser(data);
                    TokenBuffer opening = new TokenBuffer(mapper, false)) {
                if (fields.nextToken() != JsonToken.START_OBJECT) {
                    throw new JsonParseException(fields, "the data is not a JSON object");
                }
                opening.writeStartObject();
                opening.writeFieldName(METADATA);
                opening.writeEmbeddedObject(metadata);
                try {
                    return reader.readValue(JsonParserSequence.createFlattened(false, opening.asParser(), fields));
                } catch (StreamConstraintsException tooLarge) { // the parser's own faults come without a path
                    throw JsonMappingException.wrapWithPath(tooLarge, null, fields.currentName());
                }
            }
        }

        @Override
        public @Nullable Object read(String json) throws IOException {
            return reader.readValue(json);
        }
    }
}
