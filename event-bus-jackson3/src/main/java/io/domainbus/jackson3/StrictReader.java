package io.domainbus.jackson3;

import io.domainbus.EventMetadata;
import io.domainbus.json.Binding;
import io.domainbus.json.MetadataMark;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.BeanDeserializerBuilder;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.module.SimpleModule;

/** Reads plain records quickly, and fails at anything unusual. Its mapper needs the {@link #module()}. */
record StrictReader(ObjectReader reader) implements Binding.Reader {
    static SimpleModule module() {
        return new SimpleModule("StrictReader").setDeserializerModifier(new ValueDeserializerModifier() {
            /** What a getter without a field has written is skipped, and does not count as unknown. */
            @Override
            public BeanDeserializerBuilder updateBuilder(
                    DeserializationConfig config, BeanDescription.Supplier type, BeanDeserializerBuilder builder) {
                type.get().findProperties().stream()
                        .filter(property -> !property.couldDeserialize())
                        .forEach(property -> builder.addIgnorable(property.getName()));
                return builder;
            }

            @Override
            public ValueDeserializer<?> modifyDeserializer(
                    DeserializationConfig config, BeanDescription.Supplier type, ValueDeserializer<?> reader) {
                return type.getBeanClass() == EventMetadata.class ? new Marked(reader) : reader;
            }
        });
    }

    @Override
    public @Nullable Object read(EventMetadata metadata, byte[] data) {
        try (JsonParser json = reader.createParser(MetadataMark.addTo(data))) {
            json.assignCurrentValue(metadata); // to the context around the outermost object
            return reader.readValue(json);
        }
    }

    @Override
    public @Nullable Object read(String json) {
        return reader.readValue(json);
    }

    private static final class Marked extends DelegatingDeserializer {
        Marked(ValueDeserializer<?> delegate) {
            super(delegate);
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> delegate) {
            return new Marked(delegate);
        }

        @Override
        public Object deserialize(JsonParser json, DeserializationContext context) {
            return json.hasToken(JsonToken.VALUE_TRUE)
                            && Binding.METADATA.equals(json.currentName())
                            && json.streamReadContext().getParent().currentValue() instanceof EventMetadata metadata
                    ? metadata
                    : super.deserialize(json, context);
        }
    }
}
