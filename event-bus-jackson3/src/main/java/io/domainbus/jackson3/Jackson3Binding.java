package io.domainbus.jackson3;

import io.domainbus.EventMetadata;
import io.domainbus.json.Binding;
import io.domainbus.json.FieldAudit;
import io.domainbus.json.Generation;
import java.io.OutputStream;
import java.lang.reflect.Member;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.util.JsonParserSequence;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.ClassUtil;
import tools.jackson.databind.util.TokenBuffer;

/** Jackson 3, as the shared logic needs it. */
final class Jackson3Binding implements Binding {
    /** Reads a JSON object as maps, lists and scalars, whatever the application has set. */
    static final ObjectReader UNTYPED = StoredJson.builder().build().readerFor(Map.class);

    private final ObjectMapper mapper;
    private final ObjectMapper strict;
    private final ObjectMapper auditing;
    private final boolean standard;

    Jackson3Binding(ObjectMapper settings, boolean standard) {
        this.mapper = settings.rebuild()
                .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .addModules(CheckedScalar.module(this), CheckedElements.module(), CheckedSize.module())
                .build();
        this.strict = mapper.rebuild()
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .addModule(StrictReader.module())
                .build();
        this.auditing = mapper.rebuild().addModule(AuditedObject.module()).build();
        this.standard = standard;
    }

    @Override
    public Generation generation() {
        return Generation.JACKSON_3;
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
        return new TypeReader(mapper.readerFor(type));
    }

    @Override
    public Reader strictReader(Class<?> type, boolean complete) {
        ObjectReader reader = strict.readerFor(type);
        return new StrictReader(
                complete ? reader.with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES) : reader);
    }

    @Override
    public Reader auditedReader(Class<?> type, FieldAudit audit) {
        return new TypeReader(auditing.readerFor(type).withAttribute(FieldAudit.class, audit));
    }

    @Override
    public String toJson(Object value) {
        return mapper.writeValueAsString(value);
    }

    @Override
    public Map<String, @Nullable Object> fieldsOf(Object value) {
        return UNTYPED.readValue(mapper.writeValueAsString(value));
    }

    @Override
    public byte[] rewrite(byte[] data, Consumer<Object> change) {
        ObjectNode tree = mapper.readerFor(ObjectNode.class).readValue(data);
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
        String path = failure instanceof JacksonException mapping
                ? mapping.getPath().stream()
                        .map(step -> step.getIndex() >= 0 ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                        .collect(Collectors.joining())
                : "";
        return new Fault(
                path,
                failure instanceof JacksonException json ? json.getOriginalMessage() : failure.getMessage(),
                failure instanceof InvalidDefinitionException invalid && invalid.getType() != null
                        ? invalid.getType().getRawClass()
                        : null);
    }

    private record TypeWriter(ObjectWriter writer) implements Writer {
        @Override
        public void write(Object value, OutputStream bytes) {
            writer.writeValue(bytes, value);
        }

        @Override
        public String write(Object value) {
            return writer.writeValueAsString(value);
        }
    }

    private record TypeReader(ObjectReader reader) implements Reader {
        @Override
        public @Nullable Object read(EventMetadata metadata, byte[] data) {
            try (JsonParser fields = reader.createParser(data);
                    TokenBuffer opening = TokenBuffer.forGeneration()) {
                if (fields.nextToken() != JsonToken.START_OBJECT) {
                    throw new StreamReadException(fields, "the data is not a JSON object");
                }
                opening.writeStartObject();
                opening.writeName(METADATA);
                opening.writeEmbeddedObject(metadata);
                try {
                    return reader.readValue(JsonParserSequence.createFlattened(
                            false, opening.asParser(fields.objectReadContext()), fields));
                } catch (StreamConstraintsException tooLarge) { // the parser's own faults come without a path
                    throw JacksonException.wrapWithPath(tooLarge, null, fields.currentName());
                }
            }
        }

        @Override
        public @Nullable Object read(String json) {
            return reader.readValue(json);
        }
    }
}
