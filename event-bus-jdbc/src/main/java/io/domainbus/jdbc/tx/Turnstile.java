package io.domainbus.jdbc.tx;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.domainbus.Registration;
import io.domainbus.support.Failures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the processes that share an SQLite file take turns. A writer holds a lock on a second, empty file while it waits
 * for SQLite's, so a process that has just committed cannot begin again before it.
 *
 * <p>Only fairness depends on this. A writer that cannot get in goes ahead, so a frozen process stops nobody here.
 */
final class Turnstile {
    static final Turnstile NONE = new Turnstile(null);

    private static final Logger log = LoggerFactory.getLogger(Turnstile.class);
    private static final long POLL = TimeUnit.MILLISECONDS.toNanos(1);

    /** Longer than the 100 ms that a writer who waits for SQLite sleeps between its tries. */
    private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(250);

    /** The JDK closes it once it is unreachable. */
    private final @Nullable FileChannel file;

    private Turnstile(@Nullable FileChannel file) {
        this.file = file;
    }

    static Turnstile beside(String databaseFile) {
        try {
            return new Turnstile(FileChannel.open(Path.of(databaseFile + "-turn"), CREATE, WRITE));
        } catch (IOException failure) {
            log.warn("Processes that share this database cannot take turns: {}", Failures.summary(failure));
            return NONE;
        }
    }

    /** Close the result as soon as SQLite has given its write lock. */
    Registration enter() {
        try {
            FileLock lock = file == null ? null : lock(file);
            if (lock != null) {
                return () -> release(lock);
            }
        } catch (IOException failure) {
            log.debug("Cannot enter the turnstile", failure);
        }
        return () -> {};
    }

    /** Polls, since a wait for the lock would have no limit, and an interrupt would close the file. */
    private static @Nullable FileLock lock(FileChannel file) throws IOException {
        for (long start = System.nanoTime(); System.nanoTime() - start < PATIENCE; LockSupport.parkNanos(POLL)) {
            try {
                FileLock lock = file.tryLock();
                if (lock != null) {
                    return lock;
                }
            } catch (OverlappingFileLockException heldInThisProcess) {
                // Other stores on the same file are waited for like another process.
            }
        }
        return null;
    }

    private static void release(FileLock lock) {
        try {
            lock.release();
        } catch (IOException failure) {
            log.debug("Cannot leave the turnstile", failure);
        }
    }
}
