package io.domainbus.jackson;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.json.CodecContract;
import io.domainbus.json.Codecs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class JacksonEventCodecTest extends CodecContract implements Codecs {
    @Override
    protected Codecs codecs() {
        return this;
    }

    @Override
    @SuppressWarnings("unchecked")
    public EventCodec of(List<Class<? extends DomainEvent>> types) {
        return JacksonEventCodec.of(types.toArray(Class[]::new));
    }

    @Override
    public EventCodec upcasting(EventCodec codec, String name, UnaryOperator<String> edit) {
        return ((JacksonEventCodec) codec).withUpcaster(name, json -> {
            String edited = edit.apply(json.toString());
            if (!edited.equals(json.toString())) {
                json.removeAll().setAll(parse(edited));
            }
        });
    }

    @Override
    public EventCodec inSnakeCase(EventCodec codec) {
        return ((JacksonEventCodec) codec)
                .withMapper(mapper -> mapper.propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE));
    }

    @Override
    public EventCodec writingNumbers(EventCodec codec) {
        return ((JacksonEventCodec) codec)
                .withMapper(mapper -> mapper.enable(
                        SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.WRITE_ENUMS_USING_INDEX));
    }

    record Id(@JsonValue String text) {}

    /** Reads its part through the parser's mapper, as the Kotlin module does for a value class. */
    static final class IdReader extends JsonDeserializer<Id> {
        @Override
        public Id deserialize(JsonParser json, DeserializationContext context) throws IOException {
            return new Id(json.readValueAs(String.class));
        }
    }

    @EventName("opened")
    record Opened(
            EventMetadata metadata,
            @JsonDeserialize(using = IdReader.class) Id id,
            int after) implements DomainEvent {}

    @Test
    void aDeserializerMayCallOnTheMapper() {
        EventCodec codec = JacksonEventCodec.of(Opened.class);
        Opened event = new Opened(EventMetadata.of("a", 1), new Id("x"), 1);

        assertThat(codec.decode(codec.encode(event))).isEqualTo(event);
    }

    @EventName("hooked")
    record Hooked(EventMetadata metadata, JsonNode body) implements DomainEvent {}

    @Test
    void aTreeKeepsEveryDigit() {
        EventCodec codec = JacksonEventCodec.of(Hooked.class);
        ObjectNode body = JsonNodeFactory.instance
                .objectNode()
                .put("ratio", 0.1)
                .put("price", new BigDecimal("19.90"))
                .put("total", new BigDecimal("12345678901234567.89"));
        Hooked event = new Hooked(EventMetadata.of("a", 1), body);

        assertThat(codec.decode(codec.encode(event))).isEqualTo(event);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> codec.encode(new Hooked(event.metadata(), null)))
                .withMessageContainingAll("Hooked.body", "NullNode.getInstance()");
    }

    private static ObjectNode parse(String json) {
        try {
            return StoredJson.builder().build().readValue(json, ObjectNode.class);
        } catch (JsonProcessingException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
