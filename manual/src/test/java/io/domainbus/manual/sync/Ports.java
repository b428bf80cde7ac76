package io.domainbus.manual.sync;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports below the ephemeral range, so that no client takes one while its server restarts. */
final class Ports {
    private static final AtomicInteger next = new AtomicInteger(10_000 + new Random().nextInt(9000));

    private Ports() {}

    static int free() {
        for (int attempt = 0; attempt < 100; attempt++) {
            try (ServerSocket probe = new ServerSocket(next.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                // The next one is tried.
            }
        }
        throw new IllegalStateException("No port is free");
    }
}
