package io.domainbus.jackson3;

import io.domainbus.json.FieldAudit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.util.NameTransformer;
import tools.jackson.databind.util.TokenBuffer;

/** Shows the reader's {@link FieldAudit} each JSON object that is bound to a class. */
final class AuditedObject extends DelegatingDeserializer {
    private final FieldAudit.Shape shape;

    private AuditedObject(ValueDeserializer<?> delegate, FieldAudit.Shape shape) {
        super(delegate);
        this.shape = shape;
    }

    static SimpleModule module() {
        return new SimpleModule("AuditedObjects").setDeserializerModifier(new ValueDeserializerModifier() {
            @Override
            public ValueDeserializer<?> modifyDeserializer(
                    DeserializationConfig config, BeanDescription.Supplier type, ValueDeserializer<?> reader) {
                return reader instanceof BeanDeserializerBase bean
                                && !bean.getValueInstantiator().canCreateUsingDelegate()
                        ? new AuditedObject(reader, shapeOf(type.get(), config))
                        : reader;
            }
        });
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> delegate) {
        return new AuditedObject(delegate, shape);
    }

    /** An unwrapped object has no JSON object of its own, and is judged with the one that holds it. */
    @Override
    @SuppressWarnings("unchecked") // as Jackson declares it
    public ValueDeserializer<Object> unwrappingDeserializer(DeserializationContext context, NameTransformer names) {
        return (ValueDeserializer<Object>) _delegatee.unwrappingDeserializer(context, names);
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) {
        if (!json.hasToken(JsonToken.START_OBJECT) && !json.hasToken(JsonToken.PROPERTY_NAME)) {
            return super.deserialize(json, context);
        }
        TokenBuffer stored = context.bufferForInputBuffering(json).deserialize(json, context);
        Object value = super.deserialize(stored.asParserOnFirstToken(context), context);
        Map<String, @Nullable Object> fields = Jackson3Binding.UNTYPED.readValue(stored.asParser());
        ((FieldAudit) context.getAttribute(FieldAudit.class)).visit(shape, fields, value);
        return value;
    }

    private static FieldAudit.Shape shapeOf(BeanDescription type, DeserializationConfig config) {
        List<FieldAudit.Property> properties = type.findProperties().stream()
                .filter(each -> each.findReferenceType() == null
                        || !each.findReferenceType().isBackReference())
                .map(each -> propertyOf(each, config))
                .toList();
        var ignorals = config.getDefaultPropertyIgnorals(type.getBeanClass(), type.getClassInfo());
        Set<String> ignored = new HashSet<>(ignorals == null ? Set.of() : ignorals.findIgnoredForDeserialization());
        if (type.getObjectIdInfo() != null) { // numbered anew each time that it is written
            ignored.add(type.getObjectIdInfo().getPropertyName().getSimpleName());
        }
        return new FieldAudit.Shape(properties, ignored);
    }

    private static FieldAudit.Property propertyOf(BeanPropertyDefinition property, DeserializationConfig config) {
        List<PropertyName> aliases = property.getPrimaryMember() == null
                ? null
                : config.getAnnotationIntrospector().findPropertyAliases(config, property.getPrimaryMember());
        return new FieldAudit.Property(
                property.getName(),
                aliases == null
                        ? List.of()
                        : aliases.stream().map(PropertyName::getSimpleName).toList(),
                property.couldDeserialize(),
                property.couldSerialize());
    }
}
