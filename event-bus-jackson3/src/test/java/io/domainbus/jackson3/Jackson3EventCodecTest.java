package io.domainbus.jackson3;

import io.domainbus.DomainEvent;
import io.domainbus.EventCodec;
import io.domainbus.json.CodecContract;
import io.domainbus.json.Codecs;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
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
}
