package io.domainbus.todo.adapter.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.domainbus.jackson.JacksonEventCodec;
import io.domainbus.jdbc.StoreException;
import io.domainbus.jdbc.Tx;
import io.domainbus.todo.domain.TodoEvent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupCommitTest {
    private final Set<Tx> transactions = ConcurrentHashMap.newKeySet();
    private Database database;
    private GroupCommit commits;

    @BeforeEach
    void open(@TempDir Path folder) {
        database = Database.open(folder.resolve("todos.db").toString(), JacksonEventCodec.of(TodoEvent.class));
        commits = new GroupCommit(database.stores());
    }

    @AfterEach
    void close() {
        commits.close();
        database.close();
    }

    @Test
    void changesThatArriveDuringACommitShareTheNextAndKeepTheirOwnResults() throws Exception {
        List<FutureTask<Boolean>> results = duringACommit(List.of(this::count, unused -> false, this::count));

        assertThat(List.of(
                        results.get(0).get(),
                        results.get(1).get(),
                        results.get(2).get()))
                .containsExactly(true, false, true);
        assertThat(transactions).hasSize(1);
        assertThat(counted()).isEqualTo(2);
    }

    @Test
    void noChangeOfAGroupThatFailsIsAcknowledgedOrKept() {
        Tx.Work<Boolean> failing = tx -> Database.update(tx, "DELETE FROM absent") > 0;

        for (FutureTask<Boolean> result : duringACommit(List.of(this::count, failing))) {
            assertThatThrownBy(result::get).hasCauseInstanceOf(StoreException.class);
        }
        assertThat(counted()).isZero();
        assertThat(commits.run(this::count)).isTrue();
    }

    /** Keeps a transaction open until each change waits for its result. */
    private List<FutureTask<Boolean>> duringACommit(List<Tx.Work<Boolean>> changes) {
        List<FutureTask<Boolean>> results = new ArrayList<>();
        commits.run(unused -> {
            for (Tx.Work<Boolean> change : changes) {
                FutureTask<Boolean> result = new FutureTask<>(() -> commits.run(change));
                results.add(result);
                Thread caller = new Thread(result);
                caller.start();
                await().atMost(Duration.ofSeconds(60)).until(() -> caller.getState() == Thread.State.WAITING);
            }
            return true;
        });
        return results;
    }

    private boolean count(Tx tx) throws Exception {
        transactions.add(tx);
        return Database.update(tx, "UPDATE todo_statistics SET created = created + 1") > 0;
    }

    private long counted() {
        return new JdbcView(database).statistics().created();
    }
}
