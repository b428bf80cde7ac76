package io.domainbus.jackson3;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import java.util.LinkedHashSet;
import java.util.Set;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import tools.jackson.databind.module.SimpleModule;

/** The Jackson 3 settings for what Domainbus stores. They give the same JSON as those of event-bus-jackson. */
public final class StoredJson {
    private static final int DEPTH_OF_JACKSON_2 = 1_000;

    private StoredJson() {}

    /**
     * Returns a new builder. Its mapper stores an object's fields, whatever its accessors are called; writes times as
     * ISO 8601 with their offset and zone; rounds no decimal in a tree; ignores unknown fields; and
     * loads no class that a document names.
     */
    public static JsonMapper.Builder builder() {
        JsonFactory anyTextThatWasWritten = JsonFactory.builderWithJackson2Defaults()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNameLength(Integer.MAX_VALUE)
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNestingDepth(DEPTH_OF_JACKSON_2)
                        .build())
                .streamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(DEPTH_OF_JACKSON_2)
                        .build())
                .build();
        return JsonMapper.builder(anyTextThatWasWritten)
                .configureForJackson2()
                .addModule(new Jackson2Forms())
                .addModule(
                        new SimpleModule("SetsKeepTheirOrder").addAbstractTypeMapping(Set.class, LinkedHashSet.class))
                .addModule(CheckedDigits.module())
                .changeDefaultVisibility(visibility -> visibility
                        .withFieldVisibility(Visibility.ANY)
                        .withCreatorVisibility(Visibility.ANY)
                        .withScalarConstructorVisibility(Visibility.ANY))
                .polymorphicTypeValidator(
                        BasicPolymorphicTypeValidator.builder().build())
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(
                        DateTimeFeature.WRITE_DATES_AS_TIMESTAMPS,
                        DateTimeFeature.WRITE_DURATIONS_AS_TIMESTAMPS,
                        DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .enable(MapperFeature.DETECT_PARAMETER_NAMES)
                .disable(MapperFeature.USE_GETTERS_AS_SETTERS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);
    }
}
