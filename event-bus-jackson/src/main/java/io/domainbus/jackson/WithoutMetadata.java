package io.domainbus.jackson;

import static io.domainbus.json.Binding.METADATA;

import com.fasterxml.jackson.annotation.JsonFilter;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import com.fasterxml.jackson.databind.ser.impl.SimpleBeanPropertyFilter;
import com.fasterxml.jackson.databind.ser.impl.SimpleFilterProvider;
import io.domainbus.DomainEvent;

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
    public void serializeAsField(Object event, JsonGenerator json, SerializerProvider provider, PropertyWriter field)
            throws Exception {
        if (json.getOutputContext().getNestingDepth() > 1 || !field.getName().equals(METADATA)) {
            field.serializeAsField(event, json, provider);
        }
    }
}
