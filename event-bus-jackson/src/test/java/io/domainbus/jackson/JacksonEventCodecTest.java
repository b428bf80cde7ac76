package io.domainbus.jackson;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.json.CodecContract;
import io.domainbus.json.Codecs;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.UnaryOperator;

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

    private static ObjectNode parse(String json) {
        try {
            return StoredJson.builder().build().readValue(json, ObjectNode.class);
        } catch (JsonProcessingException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
