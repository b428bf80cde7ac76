package io.domainbus.benchmarks.durablesoak.servers;

import java.io.IOException;

/** A database that is removed when it is closed. */
public interface Server extends AutoCloseable {
    /** Returns the URL for a client that connects to a port on loopback, which may be a proxy's. */
    String url(int port);

    /** Returns where it listens now, which changes with each start. */
    int port();

    /** Returns the SQL type of a primary key that counts up. */
    String serialKey();

    /** Ends it as a crash would, and starts it again. */
    default void restart() throws IOException, InterruptedException {
        throw new UnsupportedOperationException();
    }

    /** Moves to a replica that lacks the last commits. */
    default void failOver() throws IOException, InterruptedException {
        throw new UnsupportedOperationException();
    }

    @Override
    void close() throws IOException;
}
