package io.domainbus.jackson3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;
import io.domainbus.EventName;
import io.domainbus.json.CodecContract;
import io.domainbus.json.Codecs;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

class Jackson3EventCodecTest extends CodecContract implements Codecs {
    @Override
    protected Codecs codecs() {
        return this;
    }

    @Override
    @SuppressWarnings("unchecked")
    public EventCodec of(List<Class<? extends DomainEvent>> types) {
        return Jackson3EventCodec.of(types.toArray(Class[]::new));
    }

    @Override
    public EventCodec upcasting(EventCodec codec, String name, UnaryOperator<String> edit) {
        return ((Jackson3EventCodec) codec).withUpcaster(name, json -> {
            String edited = edit.apply(json.toString());
            if (!edited.equals(json.toString())) {
                json.removeAll().setAll(JsonMapper.shared().readValue(edited, ObjectNode.class));
            }
        });
    }

    @Override
    public EventCodec inSnakeCase(EventCodec codec) {
        return ((Jackson3EventCodec) codec)
                .withMapper(mapper -> mapper.propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE));
    }

    @Override
    public EventCodec writingNumbers(EventCodec codec) {
        return ((Jackson3EventCodec) codec)
                .withMapper(mapper -> mapper.enable(DateTimeFeature.WRITE_DATES_AS_TIMESTAMPS)
                        .enable(EnumFeature.WRITE_ENUMS_USING_INDEX));
    }

    @EventName("hooked")
    record Hooked(EventMetadata metadata, JsonNode body) implements DomainEvent {}

    @Test
    void aTreeKeepsEveryDigit() {
        EventCodec codec = Jackson3EventCodec.of(Hooked.class);
        ObjectNode body = JsonNodeFactory.instance
                .objectNode()
                .put("ratio", 0.1)
                .put("price", new BigDecimal("19.90"))
                .put("total", new BigDecimal("12345678901234567.89"));
        Hooked event = new Hooked(EventMetadata.of("a", 1), body);

        assertThat(codec.decode(codec.encode(event))).isEqualTo(event);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> codec.encode(new Hooked(event.metadata(), null)))
                .withMessageContainingAll("Hooked.body", "NullNode.getInstance()");
    }
}
