package io.domainbus.jackson;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.domainbus.ValueCodec;
import io.domainbus.json.JsonValueCodec;
import io.domainbus.support.Checks;

/** Stores values other than events with Jackson 2, and with the same care as {@link JacksonEventCodec}. */
public final class JacksonValueCodec {
    private static final ValueCodec STANDARD =
            new JsonValueCodec(new JacksonBinding(StoredJson.builder().build(), true));

    private JacksonValueCodec() {}

    /** Returns the codec with the settings of {@link StoredJson}. */
    public static ValueCodec standard() {
        return STANDARD;
    }

    /** Returns a codec that uses a copy of the mapper, and reads every value back before it accepts it. */
    public static ValueCodec of(ObjectMapper mapper) {
        return new JsonValueCodec(new JacksonBinding(Checks.notNull(mapper, "mapper"), false));
    }
}
