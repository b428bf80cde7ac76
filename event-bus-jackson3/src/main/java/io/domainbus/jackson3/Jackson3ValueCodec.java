package io.domainbus.jackson3;

import io.domainbus.ValueCodec;
import io.domainbus.json.JsonValueCodec;
import io.domainbus.support.Checks;
import tools.jackson.databind.ObjectMapper;

/** Stores values other than events with Jackson 3, and with the same care as {@link Jackson3EventCodec}. */
public final class Jackson3ValueCodec {
    private static final ValueCodec STANDARD =
            new JsonValueCodec(new Jackson3Binding(StoredJson.builder().build(), true));

    private Jackson3ValueCodec() {}

    /** Returns the codec with the settings of {@link StoredJson}. */
    public static ValueCodec standard() {
        return STANDARD;
    }

    /** Returns a codec that uses a copy of the mapper, and reads every value back before it accepts it. */
    public static ValueCodec of(ObjectMapper mapper) {
        return new JsonValueCodec(new Jackson3Binding(Checks.notNull(mapper, "mapper"), false));
    }
}
