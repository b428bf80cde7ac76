package io.domainbus.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.domainbus.support.Text;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds a request's route. A route is declared as {@code POST api/things/{thing}/paint?colour&shade}, and refuses any other
 * parameter: a misspelt filter must not widen what is acted on. Since browsers and servers alter or refuse some text in
 * a path, such as a slash or two dots, a path's parameter may be a dash, and stand in the query instead.
 */
public final class Router {
    private final List<Route> routes = new ArrayList<>();

    private record Route(String method, List<String> path, List<String> query, Function<Call, Reply> action) {
        boolean matches(List<String> segments) {
            return segments.size() == path.size()
                    && IntStream.range(0, path.size())
                            .allMatch(i ->
                                    path.get(i).startsWith("{") || path.get(i).equals(segments.get(i)));
        }

        Map<String, String> parameters(List<String> segments, Map<String, String> given) {
            Map<String, String> parameters = new HashMap<>(given);
            Set<String> allowed = new TreeSet<>(query);
            for (int i = 0; i < path.size(); i++) {
                if (path.get(i).startsWith("{")) {
                    String name = path.get(i).replaceAll("[{}]", "");
                    parameters.putIfAbsent(name, segments.get(i));
                    if (segments.get(i).equals("-")) {
                        allowed.add(name);
                    }
                }
            }
            for (String name : given.keySet()) {
                if (!allowed.contains(name)) {
                    throw new Refusal(
                            400, "There is no parameter '%s' here, only %s".formatted(Text.line(name), allowed));
                }
            }
            return parameters;
        }
    }

    public void add(String declaration, Function<Call, Reply> action) {
        List<String> parts = List.of(declaration.split("[ ?&]", -1));
        routes.add(new Route(parts.get(0), split(parts.get(1), "/"), parts.subList(2, parts.size()), action));
    }

    /** The path has no slash at its start. Neither it nor the query has been decoded. */
    public Reply route(String method, String path, String query, Call.Caller caller) {
        List<String> segments = split(path, "/").stream()
                .map(segment -> decode(segment.replace("+", "%2B")))
                .toList();
        Route route = routes.stream()
                .filter(each -> each.matches(segments))
                .findFirst()
                .orElseThrow(() -> new Refusal(404, "There is nothing at '" + Text.line(path) + "'"));
        if (!route.method.equals(method.equals("HEAD") ? "GET" : method)) {
            throw new Refusal(405, "This address takes only " + route.method, Map.of("Allow", route.method));
        }
        return route.action.apply(new Call(caller, route.parameters(segments, parse(query))));
    }

    private static Map<String, String> parse(String query) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : split(query, "&")) {
            String[] parts = pair.split("=", 2);
            String name = decode(parts[0]);
            if (!pair.isEmpty() && parameters.put(name, parts.length > 1 ? decode(parts[1]) : "") != null) {
                throw new Refusal(400, "The parameter '" + Text.line(name) + "' is given twice");
            }
        }
        return parameters;
    }

    private static List<String> split(String text, String separator) {
        return List.of(text.split(separator, -1));
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException malformed) {
            throw new Refusal(400, "'" + Text.line(text) + "' is not URL-encoded");
        }
    }
}
