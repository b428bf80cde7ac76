package io.domainbus.jdbc.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.jdbc.tx.StoredText;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An event's headers, or a list of names, as one column of text in the form of a URL's query. */
public final class StoredHeaders {
    private StoredHeaders() {}

    public static String write(Map<String, String> headers) {
        return headers.isEmpty()
                ? ""
                : new TreeMap<>(headers)
                        .entrySet().stream()
                                .map(header -> encode(header.getKey()) + "=" + encode(header.getValue()))
                                .collect(Collectors.joining("&"));
    }

    static Map<String, String> read(String stored) {
        return stored.isEmpty()
                ? Map.of()
                : parts(stored)
                        .map(header -> header.split("=", 2))
                        .filter(parts -> parts.length == 2)
                        .collect(Collectors.toUnmodifiableMap(
                                parts -> decode(parts[0]), parts -> decode(parts[1]), (first, last) -> last));
    }

    static String writeNames(Collection<String> names) {
        return names.stream().sorted().map(StoredHeaders::encode).collect(Collectors.joining("&"));
    }

    static Set<String> readNames(String stored) {
        return parts(stored).map(StoredHeaders::decode).collect(Collectors.toUnmodifiableSet());
    }

    private static Stream<String> parts(String stored) {
        return Stream.of(stored.split("&", -1)).filter(part -> !part.isEmpty());
    }

    private static String encode(String text) {
        return URLEncoder.encode(StoredText.escape(text), UTF_8);
    }

    /** What has been damaged by hand stays as it is, lest it stop the reading of a whole page. */
    private static String decode(String text) {
        try {
            return StoredText.unescape(URLDecoder.decode(text, UTF_8));
        } catch (IllegalArgumentException damaged) {
            return text;
        }
    }
}
