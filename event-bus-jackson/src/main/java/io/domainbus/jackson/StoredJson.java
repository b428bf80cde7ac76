package io.domainbus.jackson;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.fasterxml.jackson.module.paramnames.ParameterNamesModule;
import java.util.LinkedHashSet;
import java.util.Set;

/** The Jackson 2 settings for what Domainbus stores: events, and the entities of a synced collection. */
public final class StoredJson {
    private StoredJson() {}

    /**
     * Returns a new builder. Its mapper stores an object's fields, whatever its accessors are called; writes times as
     * ISO 8601 with their offset and zone; rounds no decimal in a tree; ignores unknown fields; and
     * loads no class that a document names.
     */
    public static JsonMapper.Builder builder() {
        StreamReadConstraints anyTextThatWasWritten = StreamReadConstraints.builder()
                .maxNameLength(Integer.MAX_VALUE)
                .maxStringLength(Integer.MAX_VALUE)
                .build();
        return JsonMapper.builder(JsonFactory.builder()
                        .streamReadConstraints(anyTextThatWasWritten)
                        .build())
                .addModules(new JavaTimeModule(), new Jdk8Module(), new ParameterNamesModule())
                .addModule(
                        new SimpleModule("SetsKeepTheirOrder").addAbstractTypeMapping(Set.class, LinkedHashSet.class))
                .addModule(CheckedDigits.module())
                .visibility(PropertyAccessor.FIELD, Visibility.ANY)
                .polymorphicTypeValidator(
                        BasicPolymorphicTypeValidator.builder().build())
                .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(
                        SerializationFeature.FAIL_ON_EMPTY_BEANS,
                        SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
                        SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .disable(
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                        DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .disable(MapperFeature.USE_GETTERS_AS_SETTERS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);
    }
}
