package io.domainbus.jackson3;

import static io.domainbus.json.Binding.METADATA;

import com.fasterxml.jackson.annotation.JsonFilter;
import io.domainbus.DomainEvent;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.ser.PropertyWriter;
import tools.jackson.databind.ser.std.SimpleBeanPropertyFilter;
import tools.jackson.databind.ser.std.SimpleFilterProvider;

/** Leaves the metadata out of an event's JSON. An event inside another keeps its own. */
final class WithoutMetadata extends SimpleBeanPropertyFilter {
    @JsonFilter(METADATA)
    private interface Filtered {}

    static JsonMapper mapper(JsonMapper.Builder settings) {
        return settings.addMixIn(DomainEvent.class, Filtered.class)
                .filterProvider(new SimpleFilterProvider().addFilter(METADATA, new WithoutMetadata()))
                .build();
    }

    @Override
    public void serializeAsProperty(
            Object event, JsonGenerator json, SerializationContext provider, PropertyWriter field) throws Exception {
        if (json.streamWriteContext().getNestingDepth() > 1 || !field.getName().equals(METADATA)) {
            field.serializeAsProperty(event, json, provider);
        }
    }
}
