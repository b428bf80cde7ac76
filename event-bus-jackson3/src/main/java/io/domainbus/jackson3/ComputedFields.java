package io.domainbus.jackson3;

import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.deser.BeanDeserializerBuilder;
import tools.jackson.databind.deser.ValueDeserializerModifier;

/** Skips what a getter without a field has written, rather than count it as unknown. */
final class ComputedFields extends ValueDeserializerModifier {
    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription.Supplier type, BeanDeserializerBuilder builder) {
        if (type.getBeanClass().isRecord() && builder.getAnySetter() == null) {
            type.get().findProperties().stream()
                    .filter(property -> !property.couldDeserialize())
                    .forEach(property -> builder.addIgnorable(property.getName()));
        }
        return builder;
    }
}
