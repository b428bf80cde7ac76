package io.domainbus.benchmarks.sync;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.sql.DataSource;

/** A new, pooled SQLite database with the pragmas that every contender gets. Closing deletes it. */
final class SqliteFile implements AutoCloseable {
    private final Path folder;
    private final HikariDataSource pool = new HikariDataSource();

    SqliteFile() throws IOException {
        folder = Files.createTempDirectory("sync-benchmark");
        pool.setJdbcUrl("jdbc:sqlite:" + folder.resolve("sync.db") + "?journal_mode=WAL&synchronous=NORMAL");
        pool.setMaximumPoolSize(2);
    }

    DataSource dataSource() {
        return pool;
    }

    @Override
    public void close() throws IOException {
        pool.close();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
