package io.domainbus.jackson;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.domainbus.EventMetadata;
import io.domainbus.json.Binding;
import io.domainbus.json.MetadataMark;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads plain records quickly, and fails at anything unusual. Its mapper needs the {@link #module()}. */
record StrictReader(ObjectReader reader) implements Binding.Reader {
    static SimpleModule module() {
        return new SimpleModule("StrictReader").setDeserializerModifier(new BeanDeserializerModifier() {
            /** What a getter without a field has written is skipped, and does not count as unknown. */
            @Override
            public BeanDeserializerBuilder updateBuilder(
                    DeserializationConfig config, BeanDescription type, BeanDeserializerBuilder builder) {
                type.findProperties().stream()
                        .filter(property -> !property.couldDeserialize())
                        .forEach(property -> builder.addIgnorable(property.getName()));
                return builder;
            }

            @Override
            public JsonDeserializer<?> modifyDeserializer(
                    DeserializationConfig config, BeanDescription type, JsonDeserializer<?> reader) {
                return type.getBeanClass() == EventMetadata.class ? new Marked(reader) : reader;
            }
        });
    }

    @Override
    public @Nullable Object read(EventMetadata metadata, byte[] data) throws IOException {
        try (JsonParser json = reader.createParser(MetadataMark.addTo(data))) {
            json.assignCurrentValue(metadata); // to the context around the outermost object
            return reader.readValue(json);
        }
    }

    @Override
    public @Nullable Object read(String json) throws IOException {
        return reader.readValue(json);
    }

    private static final class Marked extends DelegatingDeserializer {
        Marked(JsonDeserializer<?> delegate) {
            super(delegate);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
            return new Marked(delegate);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
            return json.hasToken(JsonToken.VALUE_TRUE)
                            && Binding.METADATA.equals(json.currentName())
                            && json.getParsingContext().getParent().getCurrentValue() instanceof EventMetadata metadata
                    ? metadata
                    : super.deserialize(json, context);
        }
    }
}
