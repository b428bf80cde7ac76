package io.domainbus.console.http;

import io.domainbus.support.Text;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A request as a route sees it.
 *
 * @param parameters those of the path and of the query, decoded
 */
public record Call(Caller caller, Map<String, String> parameters) {

    /**
     * Who calls.
     *
     * @param postHeaders what the host wants with each POST
     */
    public record Caller(Optional<String> name, Map<String, String> postHeaders) {}

    public String required(String name) {
        return optional(name).orElseThrow(() -> new Refusal(400, "The parameter '" + name + "' is missing"));
    }

    public Optional<String> optional(String name) {
        return Optional.ofNullable(parameters.get(name));
    }

    /** Reads a parameter. If the parser throws, the caller is told what was expected. */
    public <T> Optional<T> parsed(String name, String expected, Function<String, T> parser) {
        try {
            return optional(name).map(parser);
        } catch (RuntimeException malformed) {
            throw unexpected(name, expected);
        }
    }

    public long number(String name, long byDefault, long most) {
        String expected = "a number from 0 to " + most;
        long number = parsed(name, expected, Long::parseLong).orElse(byDefault);
        if (number < 0 || number > most) {
            throw unexpected(name, expected);
        }
        return number;
    }

    private Refusal unexpected(String name, String expected) {
        return new Refusal(
                400, "The parameter '%s' must be %s, but is '%s'".formatted(name, expected, Text.line(required(name))));
    }
}
