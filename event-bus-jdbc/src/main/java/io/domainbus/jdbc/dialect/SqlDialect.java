package io.domainbus.jdbc.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One database's SQL, as named fragments. In its file each starts with a line {@code -- name} or {@code -- name: remark}, and
 * {@code standard.sql} has those that it leaves out. A statement names one as <code>{name}</code>, or as
 * <code>{name argument}</code> if it has a {@code $} for that. An empty one takes the space before it away.
 */
public final class SqlDialect {
    private static final Pattern FRAGMENT = Pattern.compile("(?ms)^-- (\\w+)[^\\n]*\\n(.*?)(?=^-- |\\z)");
    private static final Pattern REFERENCE = Pattern.compile("( ?)\\{(\\w+)(?: ((?:[^{}]++|\\{\\w+})++))?}");

    private final Map<String, String> fragments = new HashMap<>();

    /** Reads the file of this name, without its ending. */
    public SqlDialect(String name) {
        for (String file : List.of("standard", name)) {
            FRAGMENT.matcher(script(SqlDialect.class, file))
                    .results()
                    .forEach(found ->
                            fragments.put(found.group(1), found.group(2).strip()));
        }
    }

    /** Returns the text of an SQL file beside a class of this module. */
    public static String script(Class<?> beside, String name) {
        try (InputStream script = requireNonNull(beside.getResourceAsStream(name + ".sql"), name)) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public boolean has(String fragment) {
        return !fragments.getOrDefault(fragment, "").isEmpty();
    }

    /** Fills in the fragments. <code>{name}</code> is the tables' prefix, and <code>{prefix}</code> that with their schema. */
    public String expand(String template, @Nullable String schema, String prefix) {
        return REFERENCE.matcher(template).replaceAll(reference -> {
            String text = switch (reference.group(2)) {
                case "name" -> prefix;
                case "prefix" -> schema == null ? prefix : quoted(schema) + "." + prefix;
                default -> expand(fragment(reference.group(2), reference.group(3)), schema, prefix);
            };
            return text.isEmpty() ? "" : Matcher.quoteReplacement(reference.group(1) + text);
        });
    }

    /** Returns whether a fragment that lists SQL states and error codes has this failure's. */
    public boolean lists(String fragment, SQLException failure) {
        return Stream.of(expand("{" + fragment + "}", null, "").split("\\s+"))
                .filter(not(String::isEmpty))
                .anyMatch(code ->
                        code.equals(failure.getSQLState()) || code.equals(Integer.toString(failure.getErrorCode())));
    }

    public String quoted(String identifier) {
        String quote = fragment("quote", null);
        return quote + identifier.replace(quote, quote + quote) + quote;
    }

    private String fragment(String name, @Nullable String argument) {
        String text = requireNonNull(fragments.get(name), name);
        return argument == null ? text : text.replace("$", argument);
    }
}
