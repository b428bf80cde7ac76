package io.domainbus.jackson;

import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.ContainerDeserializerBase;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.CollectionType;
import com.fasterxml.jackson.databind.type.MapType;
import io.domainbus.json.SizeRule;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts the {@link SizeRule} behind the deserializer of a set, or of a map whose keys are parsed. */
final class CheckedSize extends DelegatingDeserializer {
    private CheckedSize(JsonDeserializer<?> delegate) {
        super(delegate);
    }

    static SimpleModule module() {
        return new SimpleModule("CheckedSizes").setDeserializerModifier(new BeanDeserializerModifier() {
            @Override
            public JsonDeserializer<?> modifyCollectionDeserializer(
                    DeserializationConfig config,
                    CollectionType type,
                    BeanDescription bean,
                    JsonDeserializer<?> reader) {
                return type.isTypeOrSubTypeOf(Set.class) ? new CheckedSize(reader) : reader;
            }

            @Override
            public JsonDeserializer<?> modifyMapDeserializer(
                    DeserializationConfig config, MapType type, BeanDescription bean, JsonDeserializer<?> reader) {
                return type.getKeyType().isTypeOrSuperTypeOf(String.class) ? reader : new CheckedSize(reader);
            }
        });
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
        return new CheckedSize(delegate);
    }

    /** Nothing is counted where the application skips nulls. */
    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty field)
            throws JsonMappingException {
        JsonDeserializer<?> checked = super.createContextual(context, field);
        return findContentNullStyle(context, field) == Nulls.SKIP ? checked.getDelegatee() : checked;
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        JsonStreamContext stored = json.getParsingContext();
        boolean opens = json.isExpectedStartArrayToken() || json.isExpectedStartObjectToken();
        Object value = _delegatee.deserialize(json, context);
        if (opens && !isFilledLater()) {
            SizeRule.check(stored.getEntryCount(), value);
        }
        return value;
    }

    /** An element that is stored as an object id may be added only when its object has been read. */
    private boolean isFilledLater() {
        JsonDeserializer<?> content = _delegatee instanceof ContainerDeserializerBase<?> container
                ? container.getContentDeserializer()
                : null;
        return content != null && content.getObjectIdReader() != null;
    }
}
