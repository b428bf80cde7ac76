package io.domainbus.jackson;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;

/** Skips what a getter without a field has written, rather than count it as unknown. */
final class ComputedFields extends BeanDeserializerModifier {
    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription type, BeanDeserializerBuilder builder) {
        if (type.getBeanClass().isRecord() && builder.getAnySetter() == null) {
            type.findProperties().stream()
                    .filter(property -> !property.couldDeserialize())
                    .forEach(property -> builder.addIgnorable(property.getName()));
        }
        return builder;
    }
}
