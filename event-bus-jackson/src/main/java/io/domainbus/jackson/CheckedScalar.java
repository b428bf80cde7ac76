package io.domainbus.jackson;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdScalarDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.domainbus.json.Binding;
import io.domainbus.json.ScalarRule;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Puts a {@link ScalarRule} behind one of Jackson's own deserializers. An application's own is left to itself. */
final class CheckedScalar extends DelegatingDeserializer {
    private final ScalarRule rule;
    private final Binding binding;

    private CheckedScalar(JsonDeserializer<?> delegate, ScalarRule rule, Binding binding) {
        super(delegate);
        this.rule = rule;
        this.binding = binding;
    }

    static SimpleModule module(Binding binding) {
        return new SimpleModule("CheckedScalars").setDeserializerModifier(new BeanDeserializerModifier() {
            @Override
            public JsonDeserializer<?> modifyDeserializer(
                    DeserializationConfig config, BeanDescription type, JsonDeserializer<?> reader) {
                ScalarRule rule = ScalarRule.of(type.getBeanClass()).orElse(null);
                boolean jacksons = reader instanceof StdScalarDeserializer
                        && reader.getClass().getName().startsWith("com.fasterxml.jackson.");
                return rule != null && jacksons ? new CheckedScalar(reader, rule, binding) : reader;
            }

            @Override
            public JsonDeserializer<?> modifyEnumDeserializer(
                    DeserializationConfig config, JavaType type, BeanDescription bean, JsonDeserializer<?> reader) {
                return modifyDeserializer(config, bean, reader);
            }
        });
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
        return new CheckedScalar(delegate, rule, binding);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty field)
            throws JsonMappingException {
        JsonFormat.Value format = findFormatOverrides(context, field, handledType());
        boolean formatted = format.hasPattern()
                || format.getShape().isNumeric()
                || format.getShape() == JsonFormat.Shape.ARRAY
                || (field != null && field.getAnnotation(JsonSerialize.class) != null);
        JsonDeserializer<?> delegate = super.createContextual(context, field).getDelegatee();
        return new CheckedScalar(delegate, formatted ? rule.formatted() : rule, binding);
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        Object value = _delegatee.deserialize(json, context);
        return rule.trusts(value) ? value : rule.check(json.getText(), value, binding);
    }

    /** A primitive takes no stored null, but is zero in an event that is older than the field. */
    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) throws JsonMappingException {
        return handledType().isPrimitive() ? getEmptyValue(context) : super.getAbsentValue(context);
    }
}
