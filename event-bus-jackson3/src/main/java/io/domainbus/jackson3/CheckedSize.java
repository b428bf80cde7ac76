package io.domainbus.jackson3;

import com.fasterxml.jackson.annotation.Nulls;
import io.domainbus.json.SizeRule;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.ContainerDeserializerBase;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.type.CollectionType;
import tools.jackson.databind.type.MapType;

/** Puts the {@link SizeRule} behind the deserializer of a set, or of a map whose keys are parsed. */
final class CheckedSize extends DelegatingDeserializer {
    private CheckedSize(ValueDeserializer<?> delegate) {
        super(delegate);
    }

    static SimpleModule module() {
        return new SimpleModule("CheckedSizes").setDeserializerModifier(new ValueDeserializerModifier() {
            @Override
            public ValueDeserializer<?> modifyCollectionDeserializer(
                    DeserializationConfig config,
                    CollectionType type,
                    BeanDescription.Supplier bean,
                    ValueDeserializer<?> reader) {
                return type.isTypeOrSubTypeOf(Set.class) ? new CheckedSize(reader) : reader;
            }

            @Override
            public ValueDeserializer<?> modifyMapDeserializer(
                    DeserializationConfig config,
                    MapType type,
                    BeanDescription.Supplier bean,
                    ValueDeserializer<?> reader) {
                return type.getKeyType().isTypeOrSuperTypeOf(String.class) ? reader : new CheckedSize(reader);
            }
        });
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> delegate) {
        return new CheckedSize(delegate);
    }

    /** Nothing is counted where the application skips nulls. */
    @Override
    public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty field) {
        ValueDeserializer<?> checked = super.createContextual(context, field);
        return findContentNullStyle(context, field) == Nulls.SKIP ? checked.getDelegatee() : checked;
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) {
        TokenStreamContext stored = json.streamReadContext();
        boolean opens = json.isExpectedStartArrayToken() || json.isExpectedStartObjectToken();
        Object value = _delegatee.deserialize(json, context);
        if (opens && !isFilledLater(context)) {
            SizeRule.check(stored.getEntryCount(), value);
        }
        return value;
    }

    /** An element that is stored as an object id may be added only when its object has been read. */
    private boolean isFilledLater(DeserializationContext context) {
        ValueDeserializer<?> content = _delegatee instanceof ContainerDeserializerBase<?> container
                ? container.getContentDeserializer()
                : null;
        return content != null && content.getObjectIdReader(context) != null;
    }
}
