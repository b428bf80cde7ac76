package io.domainbus.todo;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an origin of its own, on a free port and a new database. */
abstract class WithOrigin {
    @TempDir
    Path folder;

    Client client;
    private TodoApplication origin;

    static TodoApplication start(int port, String database, String... more) {
        Stream<String> args = Stream.concat(Stream.of("--port", "" + port, "--db", database), Stream.of(more));
        return new TodoApplication(Options.parse(args.toArray(String[]::new)));
    }

    String database() {
        return folder.resolve("todos.db").toString();
    }

    @BeforeEach
    void startOrigin() {
        origin = start(0, database());
        client = new Client(origin.address());
    }

    @AfterEach
    void stopOrigin() {
        origin.close();
    }

    void restart(String... options) {
        restartOn(database(), options);
    }

    /** Starts again at the same address. */
    void restartOn(String database, String... options) {
        origin.close();
        origin = start(origin.address().getPort(), database, options);
    }
}
