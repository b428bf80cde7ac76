package io.domainbus.jackson;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.PrimitiveArrayDeserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.ArrayType;
import io.domainbus.json.ScalarRule;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Shows the {@link ScalarRule} each stored element of an array whose deserializer asks no {@link CheckedScalar}. */
final class CheckedElements extends DelegatingDeserializer {
    private CheckedElements(JsonDeserializer<?> delegate) {
        super(delegate);
    }

    static SimpleModule module() {
        return new SimpleModule("CheckedElements").setDeserializerModifier(new BeanDeserializerModifier() {
            @Override
            public JsonDeserializer<?> modifyArrayDeserializer(
                    DeserializationConfig config, ArrayType type, BeanDescription bean, JsonDeserializer<?> reader) {
                return ScalarRule.guessesElementsOf(type.getRawClass()) && reader instanceof PrimitiveArrayDeserializers
                        ? new CheckedElements(reader)
                        : reader;
            }
        });
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
        return new CheckedElements(delegate);
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        return _delegatee.deserialize(
                json.isExpectedStartArrayToken() ? new Elements(json, handledType()) : json, context);
    }

    private static final class Elements extends JsonParserDelegate {
        private final Class<?> array;

        Elements(JsonParser json, Class<?> array) {
            super(json);
            this.array = array;
        }

        @Override
        public JsonToken nextToken() throws IOException {
            JsonToken token = super.nextToken();
            ScalarRule.requireElementOf(array, getText());
            return token;
        }
    }
}
