package io.domainbus;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.domainbus.support.Checks;
import io.domainbus.support.Text;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sorts errors into kinds, by leaving out of their messages what differs from one event to the next. */
final class ErrorKinds {
    /** A kind fits an index entry in every database. */
    private static final int LONGEST = 200;

    /** Quoted text, or a word with a digit or an at sign that is not a status code. */
    private static final Pattern PARTICULAR = Pattern.compile("""
            (?<!\\w) ( '[^']*+' | "[^"]*+" )
            | (?<![\\w.@-]) (?! (?<=(?:http|smtp|status|code):?\\x20) \\d{3}\\b )
              (?=[\\w.-]*[\\d@]) [\\w.@-]*\\w
            """, Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

    /** What would not show, or would grow when it is stored. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\u241b]");

    private ErrorKinds() {}

    static String of(HandlerError error) {
        String line =
                Text.clip(error.message(), 2 * LONGEST).lines().findFirst().orElse("");
        String general = PARTICULAR.matcher(line).replaceAll("…").strip();
        String kind = general.isEmpty() ? error.type() : error.type() + ": " + general;
        return Text.clip(UNPRINTABLE.matcher(kind).replaceAll(" "), LONGEST);
    }

    static Map<String, Long> commonest(Stream<String> kinds, int limit) {
        Checks.atLeast(0, limit, "limit");
        Map<String, Long> commonest = new LinkedHashMap<>();
        kinds.collect(groupingBy(identity(), counting())).entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .limit(limit)
                .forEachOrdered(count -> commonest.put(count.getKey(), count.getValue()));
        return Collections.unmodifiableMap(commonest);
    }
}
