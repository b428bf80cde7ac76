package io.domainbus.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** An event's headers as one column of text, in the form of a URL's query. */
final class StoredHeaders {
    private StoredHeaders() {}

    static String write(Map<String, String> headers) {
        return new TreeMap<>(headers)
                .entrySet().stream()
                        .map(header -> encode(header.getKey()) + "=" + encode(header.getValue()))
                        .collect(Collectors.joining("&"));
    }

    static Map<String, String> read(String stored) {
        return Arrays.stream(stored.split("&", -1))
                .map(header -> header.split("=", 2))
                .filter(parts -> parts.length == 2)
                .collect(Collectors.toMap(parts -> decode(parts[0]), parts -> decode(parts[1]), (first, last) -> last));
    }

    private static String encode(String text) {
        return URLEncoder.encode(StoredText.escape(text), UTF_8);
    }

    private static String decode(String text) {
        return StoredText.unescape(URLDecoder.decode(text, UTF_8));
    }
}
