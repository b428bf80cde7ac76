package io.domainbus.benchmarks.durablesoak.servers;

import java.nio.file.Path;

/** A file that each process opens by itself, so no port is used. It goes with the folder that it is in. */
public record Sqlite(Path folder) implements Server {
    @Override
    public String url(int unused) {
        return "jdbc:sqlite:" + folder.resolve("soak.db") + "?journal_mode=WAL&synchronous=NORMAL";
    }

    @Override
    public int port() {
        return 0;
    }

    @Override
    public String serialKey() {
        return "INTEGER PRIMARY KEY AUTOINCREMENT";
    }

    @Override
    public void close() {}
}
