package io.domainbus.spring.publish;

import java.util.ArrayList;
import java.util.List;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A task that waits for the commit of this thread's transaction, and is forgotten if its part of that is rolled back. */
public final class AfterCommit implements TransactionSynchronization {
    private final Runnable task;

    /** A rollback to one of these undoes only what came after the task. */
    private final List<Object> laterSavepoints = new ArrayList<>();

    private boolean due = true;

    private AfterCommit(Runnable task) {
        this.task = task;
    }

    /** Without a transaction, it runs the task now. */
    public static void run(Runnable task) {
        if (Transactions.isActive()) {
            TransactionSynchronizationManager.registerSynchronization(new AfterCommit(task));
        } else {
            task.run();
        }
    }

    /** Before any listener of the commit, whose own events must come later. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 1;
    }

    @Override
    public void savepoint(Object savepoint) {
        laterSavepoints.add(savepoint);
    }

    @Override
    public void savepointRollback(Object savepoint) {
        due &= laterSavepoints.contains(savepoint);
    }

    /** Here a failure still reaches the caller. */
    @Override
    public void afterCommit() {
        if (due) {
            due = false;
            task.run();
        }
    }

    /** Spring leaves out {@code afterCommit} for a task that came during it, or after one that failed. */
    @Override
    public void afterCompletion(int status) {
        if (status == STATUS_COMMITTED) {
            afterCommit();
        }
    }
}
