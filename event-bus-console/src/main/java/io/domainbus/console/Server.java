package io.domainbus.console;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.domainbus.support.CleanThreads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Mounts a handler at the root of the JDK's HTTP server. */
final class Server implements AutoCloseable {
    /** A request beyond these has its connection closed. */
    private static final int MOST_AT_ONCE = 64;

    private final CleanThreads clean = new CleanThreads();
    private final ExecutorService threads = new ThreadPoolExecutor(
            0,
            MOST_AT_ONCE,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            task -> clean.newThread("domainbus-console", task));
    private final HttpServer server;
    private final URI uri;

    Server(InetSocketAddress address, ConsoleHandler handler) {
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new UncheckedIOException("The console cannot listen on " + address + ": " + e.getMessage(), e);
        }
        uri = uriOf(address.getAddress(), server.getAddress().getPort());
        server.createContext("/", exchange -> serve(exchange, handler));
        server.setExecutor(threads);
        server.start();
    }

    URI uri() {
        return uri;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }

    private static void serve(HttpExchange exchange, ConsoleHandler handler) throws IOException {
        try (exchange) {
            String method = exchange.getRequestMethod();
            ConsoleResponse response = handler.handle(ConsoleRequest.of(
                    method, "", exchange.getRequestURI().toString(), exchange.getRequestHeaders()::getFirst));
            byte[] body = method.equals("HEAD") ? new byte[0] : response.body();
            response.headers().forEach(exchange.getResponseHeaders()::set);
            // On a connection that is kept, this server's body waits 40 ms for the client to acknowledge the headers.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private static URI uriOf(InetAddress address, int port) {
        InetAddress reachable = address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address;
        try {
            return new URI("http", null, reachable.getHostAddress(), port, "/", null, null);
        } catch (URISyntaxException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
