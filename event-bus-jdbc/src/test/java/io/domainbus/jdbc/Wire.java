package io.domainbus.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** A loopback proxy in front of the test's database server, which can lose a connection without telling the client. */
final class Wire implements AutoCloseable {
    final String url;

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicReference<Trap> trap = new AtomicReference<>();

    private record Trap(String text, boolean delivered, CompletableFuture<Void> sprung) {}

    private interface Job {
        void run() throws IOException;
    }

    Wire(String target) throws IOException {
        URI uri = URI.create(target.substring("jdbc:".length()));
        // Statements are sent as text each time, and in the clear, so that a trap sees them.
        url = target.replace(uri.getRawAuthority(), "localhost:" + server.getLocalPort())
                + "&sslmode=disable&prepareThreshold=0";
        spawn(() -> {
            while (!server.isClosed()) {
                link(server.accept(), new Socket(uri.getHost(), uri.getPort()));
            }
        });
    }

    /** Silences the next connection that sends the text, and ends its session: before the server has that, or after it has replied. */
    CompletableFuture<Void> silenceAt(String text, boolean delivered) {
        Trap next = new Trap(text, delivered, new CompletableFuture<>());
        trap.set(next);
        return next.sprung;
    }

    private void link(Socket client, Socket database) throws IOException {
        for (Socket socket : List.of(client, database)) {
            sockets.add(socket);
            socket.setTcpNoDelay(true);
        }
        AtomicBoolean silent = new AtomicBoolean();
        spawn(() -> sendRequests(client, database, silent));
        spawn(() -> {
            byte[] bytes = new byte[1 << 16];
            try (database) {
                for (int n; (n = database.getInputStream().read(bytes)) > 0 && !silent.get(); ) {
                    client.getOutputStream().write(bytes, 0, n);
                }
            }
        });
    }

    private void sendRequests(Socket client, Socket database, AtomicBoolean silent) throws IOException {
        byte[] bytes = new byte[1 << 16];
        try (database) {
            for (int n; (n = client.getInputStream().read(bytes)) > 0; ) {
                Trap set = trap.get();
                if (set != null
                        && new String(bytes, 0, n, ISO_8859_1).contains(set.text)
                        && trap.compareAndSet(set, null)) {
                    silent.set(true);
                    set.sprung.complete(null);
                    if (!set.delivered) {
                        return;
                    }
                }
                database.getOutputStream().write(bytes, 0, n);
            }
        }
    }

    private static void spawn(Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (IOException closed) {
                // So a connection ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
