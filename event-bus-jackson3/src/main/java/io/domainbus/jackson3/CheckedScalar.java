package io.domainbus.jackson3;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.domainbus.json.Binding;
import io.domainbus.json.ScalarRule;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.deser.std.StdScalarDeserializer;
import tools.jackson.databind.module.SimpleModule;

/** Puts a {@link ScalarRule} behind one of Jackson's own deserializers. An application's own is left to itself. */
final class CheckedScalar extends DelegatingDeserializer {
    private final ScalarRule rule;
    private final Binding binding;

    private CheckedScalar(ValueDeserializer<?> delegate, ScalarRule rule, Binding binding) {
        super(delegate);
        this.rule = rule;
        this.binding = binding;
    }

    static SimpleModule module(Binding binding) {
        return new SimpleModule("CheckedScalars").setDeserializerModifier(new ValueDeserializerModifier() {
            @Override
            public ValueDeserializer<?> modifyDeserializer(
                    DeserializationConfig config, BeanDescription.Supplier type, ValueDeserializer<?> reader) {
                ScalarRule rule = ScalarRule.of(type.getBeanClass()).orElse(null);
                boolean jacksons = reader instanceof StdScalarDeserializer
                        && reader.getClass().getName().startsWith("tools.jackson.");
                return rule != null && jacksons ? new CheckedScalar(reader, rule, binding) : reader;
            }

            @Override
            public ValueDeserializer<?> modifyEnumDeserializer(
                    DeserializationConfig config,
                    JavaType type,
                    BeanDescription.Supplier bean,
                    ValueDeserializer<?> reader) {
                return modifyDeserializer(config, bean, reader);
            }
        });
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> delegate) {
        return new CheckedScalar(delegate, rule, binding);
    }

    @Override
    public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty field) {
        JsonFormat.Value format = findFormatOverrides(context, field, handledType());
        boolean formatted = format.hasPattern()
                || format.getShape().isNumeric()
                || format.getShape() == JsonFormat.Shape.ARRAY
                || (field != null && field.getAnnotation(JsonSerialize.class) != null);
        ValueDeserializer<?> delegate = super.createContextual(context, field).getDelegatee();
        return new CheckedScalar(delegate, formatted ? rule.formatted() : rule, binding);
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) {
        Object value = _delegatee.deserialize(json, context);
        return rule.trusts(value) ? value : rule.check(json.getString(), value, binding);
    }

    /** A primitive takes no stored null, but is zero in an event that is older than the field. */
    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) {
        return handledType().isPrimitive() ? getEmptyValue(context) : super.getAbsentValue(context);
    }
}
