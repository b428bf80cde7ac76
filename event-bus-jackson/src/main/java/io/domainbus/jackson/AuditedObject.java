package io.domainbus.jackson;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.util.NameTransformer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.domainbus.json.FieldAudit;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows the reader's {@link FieldAudit} each JSON object that is bound to a class. */
final class AuditedObject extends DelegatingDeserializer {
    private final FieldAudit.Shape shape;

    private AuditedObject(JsonDeserializer<?> delegate, FieldAudit.Shape shape) {
        super(delegate);
        this.shape = shape;
    }

    static SimpleModule module() {
        return new SimpleModule("AuditedObjects").setDeserializerModifier(new BeanDeserializerModifier() {
            @Override
            public JsonDeserializer<?> modifyDeserializer(
                    DeserializationConfig config, BeanDescription type, JsonDeserializer<?> reader) {
                return reader instanceof BeanDeserializerBase bean
                                && !bean.getValueInstantiator().canCreateUsingDelegate()
                        ? new AuditedObject(reader, shapeOf(type, config))
                        : reader;
            }
        });
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
        return new AuditedObject(delegate, shape);
    }

    /** An unwrapped object has no JSON object of its own, and is judged with the one that holds it. */
    @Override
    @SuppressWarnings("unchecked") // as Jackson declares it
    public JsonDeserializer<Object> unwrappingDeserializer(NameTransformer names) {
        return (JsonDeserializer<Object>) _delegatee.unwrappingDeserializer(names);
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        if (!json.hasToken(JsonToken.START_OBJECT) && !json.hasToken(JsonToken.FIELD_NAME)) {
            return super.deserialize(json, context);
        }
        TokenBuffer stored = context.bufferForInputBuffering(json).deserialize(json, context);
        Object value = super.deserialize(stored.asParserOnFirstToken(), context);
        Map<String, @Nullable Object> fields = JacksonBinding.UNTYPED.readValue(stored.asParser());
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
                : config.getAnnotationIntrospector().findPropertyAliases(property.getPrimaryMember());
        return new FieldAudit.Property(
                property.getName(),
                aliases == null
                        ? List.of()
                        : aliases.stream().map(PropertyName::getSimpleName).toList(),
                property.couldDeserialize(),
                property.couldSerialize());
    }
}
