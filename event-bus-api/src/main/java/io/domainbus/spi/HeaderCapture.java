package io.domainbus.spi;

import io.domainbus.HeaderPropagator;
import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/** Collects the headers of one publishing call, for every adapter alike. */
public final class HeaderCapture {
    private HeaderCapture() {}

    /** Asks each propagator, and refuses what {@link HeaderPropagator#capture} says is refused. */
    public static Map<String, String> of(List<HeaderPropagator> propagators) {
        if (propagators.isEmpty()) {
            return Map.of();
        }
        Map<String, String> captured = new HashMap<>();
        propagators.forEach(propagator -> propagator.capture(captured));
        captured.values().removeIf(Objects::isNull);
        long size = 0;
        for (Map.Entry<String, String> header : captured.entrySet()) {
            size += Checks.notBlank(header.getKey(), "A header's name").length();
            size += header.getValue().length();
        }
        if (size > HeaderPropagator.SIZE_LIMIT) {
            throw new IllegalArgumentException("The headers %s have %d characters, and the limit is %d"
                    .formatted(Text.line(new TreeSet<>(captured.keySet())), size, HeaderPropagator.SIZE_LIMIT));
        }
        return Map.copyOf(captured);
    }
}
