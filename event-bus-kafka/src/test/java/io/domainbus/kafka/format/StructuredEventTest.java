package io.domainbus.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StructuredEventTest {
    private static final String DATA = "{\"a\": [1.10, {\"b\": \"}\\\"],\\\\\"}]}";
    private static final String EVENT =
            " {\n \"id\" : \"\\u00e9\\/\\n\\\\\", \"data\": " + DATA + " , \"time\": null, \"on\": true, \"n\":-3}\n";

    @Test
    void theDataIsCutOutAsItWasWritten() {
        StructuredEvent event = new StructuredEvent(EVENT.getBytes(UTF_8));

        assertThat(event.data).asString(UTF_8).isEqualTo(DATA);
        assertThat(event.attributes).isEqualTo(Map.of("id", "é/\n\\", "on", "true", "n", "-3"));
    }

    @Test
    void anEventThatIsCutShortAnywhereIsRefused() {
        for (int length = 0; length < EVENT.stripTrailing().length(); length++) {
            byte[] cut = EVENT.substring(0, length).getBytes(UTF_8);
            assertThatIllegalArgumentException().isThrownBy(() -> new StructuredEvent(cut));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'id':'1'}]",
                "{'id':'1'}{}",
                "{'id':'1','id':'2'}",
                "{'id':{}}",
                "{'id':}",
                "{'id':'1' '2'}",
                "{'id':'\\x'}",
                "{'id':'\\u12'}",
                "{'id':'\\uzzzz'}",
                "{'data_base64':'!'}"
            })
    void whatIsNoEventIsRefused(String json) {
        byte[] value = json.replace('\'', '"').getBytes(UTF_8);

        assertThatIllegalArgumentException().isThrownBy(() -> new StructuredEvent(value));
    }
}
