package io.domainbus.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.EventMetadata;

abstract class Scenario {
    final EventMetadata metadata = EventMetadata.of("todo-1", 3).withTriggeredBy("ann");
    final Codecs codecs;

    Scenario(Codecs codecs) {
        this.codecs = codecs;
    }

    EncodedEvent stored(String name, String data) {
        return new EncodedEvent(metadata, name, data.getBytes(UTF_8));
    }

    static void assertRoundTrip(EventCodec codec, DomainEvent event) {
        assertThat(codec.decode(codec.encode(event))).isEqualTo(event);
    }
}
