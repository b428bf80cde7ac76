package io.domainbus.jdbc;

import io.domainbus.DeadLetterQueue;
import io.domainbus.contract.DeadLetterQueueContract;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class JdbcDeadLetterQueueTest extends DeadLetterQueueContract {
    @AutoClose
    TestDatabase database;

    @BeforeEach
    void open(@TempDir Path folder) {
        database = new TestDatabase(folder);
    }

    @Override
    protected DeadLetterQueue newQueue() {
        return database.stores().build().deadLetters();
    }
}
