package io.domainbus.jackson3;

import io.domainbus.json.ScalarRule;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.jackson.JsonNodeDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.ext.jdk8.OptionalDoubleDeserializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps the digits where Jackson takes decimals straight from the parser, past any {@link CheckedScalar}. An
 * {@code OptionalDouble} must hold them all, and a tree gets the kind of node that writes the stored text again.
 */
final class CheckedDigits extends DelegatingDeserializer {
    private CheckedDigits(ValueDeserializer<?> delegate) {
        super(delegate);
    }

    static SimpleModule module() {
        SimpleModule module = new SimpleModule("CheckedDigits");
        add(module, JsonNode.class, JsonNodeDeserializer.getDeserializer(JsonNode.class));
        add(module, ObjectNode.class, JsonNodeDeserializer.getDeserializer(ObjectNode.class));
        add(module, ArrayNode.class, JsonNodeDeserializer.getDeserializer(ArrayNode.class));
        add(module, OptionalDouble.class, new OptionalDoubleDeserializer());
        return module;
    }

    @SuppressWarnings("unchecked") // the delegate makes values of that class
    private static void add(SimpleModule module, Class<?> type, ValueDeserializer<?> reader) {
        module.addDeserializer((Class<Object>) type, new CheckedDigits(reader));
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> delegate) {
        return new CheckedDigits(delegate);
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) {
        return _delegatee.deserialize(new Digits(json), context);
    }

    private static final class Digits extends JsonParserDelegate {
        Digits(JsonParser json) {
            super(json);
        }

        @Override
        public NumberTypeFP getNumberTypeFP() {
            return ScalarRule.isWrittenByDouble(getString()) ? NumberTypeFP.DOUBLE64 : NumberTypeFP.BIG_DECIMAL;
        }

        @Override
        public double getDoubleValue() {
            return ScalarRule.requireEveryDigit(getString(), super.getDoubleValue());
        }
    }
}
