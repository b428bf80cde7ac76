package io.domainbus.jackson;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.JsonNodeDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.ReferenceType;
import io.domainbus.json.ScalarRule;
import java.io.IOException;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the digits where Jackson takes decimals straight from the parser, past any {@link CheckedScalar}. An
 * {@code OptionalDouble} must hold them all, and a tree gets the kind of node that writes the stored text again.
 */
final class CheckedDigits extends DelegatingDeserializer {
    private CheckedDigits(JsonDeserializer<?> delegate) {
        super(delegate);
    }

    static SimpleModule module() {
        SimpleModule module = new SimpleModule("CheckedDigits");
        addTree(module, JsonNode.class);
        addTree(module, ObjectNode.class);
        addTree(module, ArrayNode.class);
        return module.setDeserializerModifier(new BeanDeserializerModifier() {
            @Override
            public JsonDeserializer<?> modifyReferenceDeserializer(
                    DeserializationConfig config,
                    ReferenceType type,
                    BeanDescription bean,
                    JsonDeserializer<?> reader) {
                return type.hasRawClass(OptionalDouble.class) ? new CheckedDigits(reader) : reader;
            }
        });
    }

    @SuppressWarnings("unchecked") // the delegate makes nodes of that class
    private static void addTree(SimpleModule module, Class<?> node) {
        module.addDeserializer((Class<Object>) node, new CheckedDigits(JsonNodeDeserializer.getDeserializer(node)));
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
        return new CheckedDigits(delegate);
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        return _delegatee.deserialize(new Digits(json), context);
    }

    private static final class Digits extends JsonParserDelegate {
        Digits(JsonParser json) {
            super(json);
        }

        @Override
        public NumberTypeFP getNumberTypeFP() throws IOException {
            return ScalarRule.isWrittenByDouble(getText()) ? NumberTypeFP.DOUBLE64 : NumberTypeFP.BIG_DECIMAL;
        }

        @Override
        public double getDoubleValue() throws IOException {
            return ScalarRule.requireEveryDigit(getText(), super.getDoubleValue());
        }
    }
}
