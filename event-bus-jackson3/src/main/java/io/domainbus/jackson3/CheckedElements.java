package io.domainbus.jackson3;

import io.domainbus.json.ScalarRule;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.jdk.PrimitiveArrayDeserializers;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.type.ArrayType;

/** Shows the {@link ScalarRule} each stored element of an array whose deserializer asks no {@link CheckedScalar}. */
final class CheckedElements extends DelegatingDeserializer {
    private CheckedElements(ValueDeserializer<?> delegate) {
        super(delegate);
    }

    static SimpleModule module() {
        return new SimpleModule("CheckedElements").setDeserializerModifier(new ValueDeserializerModifier() {
            @Override
            public ValueDeserializer<?> modifyArrayDeserializer(
                    DeserializationConfig config,
                    ArrayType type,
                    BeanDescription.Supplier bean,
                    ValueDeserializer<?> reader) {
                return ScalarRule.guessesElementsOf(type.getRawClass()) && reader instanceof PrimitiveArrayDeserializers
                        ? new CheckedElements(reader)
                        : reader;
            }
        });
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> delegate) {
        return new CheckedElements(delegate);
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) {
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
        public JsonToken nextToken() {
            JsonToken token = super.nextToken();
            ScalarRule.requireElementOf(array, getString());
            return token;
        }
    }
}
