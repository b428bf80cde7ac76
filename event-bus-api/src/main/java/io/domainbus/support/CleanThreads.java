package io.domainbus.support;

import java.security.AccessController;
import java.security.PrivilegedAction;
import org.jspecify.annotations.Nullable;

/**
 * Makes threads that inherit nothing from the one that happens to start them: no inheritable thread-local, security
 * subject, group, priority or daemon status. They have the class loader of the thread that made this factory.
 */
public final class CleanThreads {
    private static final int FIRST_JAVA_WITHOUT_ACCESS_CONTROL = 24;

    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

    /** Returns a thread that has not been started, and is no daemon. */
    @SuppressWarnings("ThreadPriorityCheck") // it would otherwise be inherited
    public Thread newThread(String name, Runnable task) {
        Thread thread = withoutSubject(() -> new Thread(topGroup(), task, name, 0, false));
        thread.setDaemon(false);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setContextClassLoader(loader);
        return thread;
    }

    @SuppressWarnings("removal")
    private static Thread withoutSubject(PrivilegedAction<Thread> make) {
        return Runtime.version().feature() < FIRST_JAVA_WITHOUT_ACCESS_CONTROL
                ? AccessController.doPrivileged(make)
                : make.run();
    }

    private static ThreadGroup topGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }
}
