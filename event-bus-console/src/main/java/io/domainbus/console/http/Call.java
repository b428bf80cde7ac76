package io.domainbus.console.http;

import io.domainbus.support.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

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
        return optional(name).orElseThrow(() -> missing(name));
    }

    public static Refusal missing(String name) {
        return new Refusal(400, "The parameter '" + name + "' is missing");
    }

    public void checkAtMostOne(String... names) {
        List<String> given = Stream.of(names).filter(parameters::containsKey).toList();
        if (given.size() > 1) {
            throw new Refusal(400, "Give only one of the parameters " + given);
        }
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

    public long number(String name, long byDefault, long least, long most) {
        String expected = "a number from " + least + " to " + most;
        long number = parsed(name, expected, Long::parseLong).orElse(byDefault);
        if (number < least || number > most) {
            throw unexpected(name, expected);
        }
        return number;
    }

    private Refusal unexpected(String name, String expected) {
        return new Refusal(
                400, "The parameter '%s' must be %s, but is '%s'".formatted(name, expected, Text.line(required(name))));
    }
}
