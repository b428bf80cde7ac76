package io.domainbus.manual.sync;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A REST API on loopback that lists todos by offset, oldest first, and names the next page in a Link header. Its
 * timestamps are whole seconds, and it deletes without a trace. One thread serves it.
 */
final class RestServer implements AutoCloseable {
    private static final int PAGE = 50;

    record Row(String id, String title, String updatedAt) {}

    final Map<String, Row> rows = new ConcurrentHashMap<>();
    private final InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.free());
    final String url = "http://127.0.0.1:" + address.getPort() + "/todos";
    private final ObjectMapper json = new ObjectMapper();
    private HttpServer server;

    RestServer() throws IOException {
        start();
    }

    void start() throws IOException {
        server = HttpServer.create(address, 0);
        server.createContext("/todos", this::serve);
        server.start();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        Map<String, String> query = Stream.of(
                        exchange.getRequestURI().getQuery().split("&"))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        try (exchange) {
            // A connection for each request, since this server's kept connections stall on delayed acknowledgements.
            exchange.getResponseHeaders().add("Connection", "close");
            switch (exchange.getRequestMethod()) {
                case "GET" -> list(exchange, query.get("since"), Integer.parseInt(query.getOrDefault("offset", "0")));
                case "PUT" -> {
                    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
                    String title = query.get("title");
                    Instant updated = title.equals("old") ? now.minusSeconds(3600) : now;
                    rows.put(query.get("id"), new Row(query.get("id"), title, updated.toString()));
                    exchange.sendResponseHeaders(204, -1);
                }
                default -> {
                    rows.remove(query.get("id"));
                    exchange.sendResponseHeaders(204, -1);
                }
            }
        }
    }

    private void list(HttpExchange exchange, String since, int offset) throws IOException {
        List<Row> rest = rows.values().stream()
                .filter(row -> Instant.parse(row.updatedAt()).isAfter(Instant.parse(since)))
                .sorted(Comparator.comparing(Row::updatedAt).thenComparing(Row::id))
                .skip(offset)
                .toList();
        if (rest.size() > PAGE) {
            exchange.getResponseHeaders()
                    .add("Link", "<%s?since=%s&offset=%d>; rel=\"next\"".formatted(url, since, offset + PAGE));
        }
        byte[] body = json.writeValueAsBytes(rest.subList(0, Math.min(PAGE, rest.size())));
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
    }
}
