package io.domainbus.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.domainbus.DomainEvent;
import io.domainbus.EncodedEvent;
import io.domainbus.EventCodec;
import io.domainbus.spi.EventNames;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What release 0.1.0 stored is read whole, and the same bytes are written today. */
abstract class FirstReleaseRules extends Scenario {
    FirstReleaseRules(Codecs codecs) {
        super(codecs);
    }

    static List<DomainEvent> events() {
        return FirstReleaseEvents.ALL;
    }

    @ParameterizedTest
    @MethodSource("io.domainbus.json.FirstReleaseRules#events")
    void itsBytesAreReadAndWritten(DomainEvent event) throws IOException {
        EventCodec codec = codecs.of(event.getClass());
        String name = EventNames.of(event);
        String data = dataOf(name);

        assertThat(codec.decode(new EncodedEvent(event.metadata(), name, data.getBytes(UTF_8))))
                .hasSameClassAs(event)
                .usingRecursiveComparison()
                .isEqualTo(event);
        // The JDK spells floats, and from version 19 on gives this one fewer digits.
        String onThisJdk = data.replace("1.10000005E10", Float.toString(Float.parseFloat("1.1E10")));
        assertThat(codec.encode(event).data()).asString(UTF_8).isEqualTo(onThisJdk);
    }

    private static String dataOf(String name) throws IOException {
        try (InputStream file = FirstReleaseRules.class.getResourceAsStream("written-by-0.1.0.tsv")) {
            return new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(name + "\t"))
                    .findFirst()
                    .orElseThrow()
                    .substring(name.length() + 1);
        }
    }
}
