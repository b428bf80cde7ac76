package io.domainbus.benchmarks.durablesoak.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A fixed address on loopback for a server that moves. It can lose its connections without telling either end. */
public final class Proxy implements AutoCloseable {
    private final Server server;
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silent = ConcurrentHashMap.newKeySet();

    public Proxy(Server server) throws IOException {
        this.server = server;
        threads.execute(this::accept);
    }

    public String url() {
        return server.url(listener.getLocalPort());
    }

    /** The connections that are open now pass nothing on from here on, not even their end. New ones work. */
    public void silence() {
        silent.addAll(open);
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                link(listener.accept());
            } catch (IOException down) {
                // The client sees its connection end, as it would without a proxy.
            }
        }
    }

    private void link(Socket client) throws IOException {
        try {
            Socket database = new Socket(InetAddress.getLoopbackAddress(), server.port());
            threads.execute(() -> forward(client, database));
            threads.execute(() -> forward(database, client));
        } catch (IOException down) {
            client.close();
            throw down;
        }
    }

    private void forward(Socket from, Socket to) {
        open.add(from);
        byte[] bytes = new byte[1 << 14];
        try (from) {
            from.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
                if (!silent.contains(from)) {
                    to.getOutputStream().write(bytes, 0, count);
                }
            }
        } catch (IOException ended) {
            // So a connection ends.
        }
        open.remove(from);
        if (!silent.remove(from)) {
            hangUp(to);
        }
    }

    private static void hangUp(Socket socket) {
        try {
            socket.close();
        } catch (IOException ended) {
            // It is closed either way.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        open.forEach(Proxy::hangUp);
        threads.shutdown();
    }
}
