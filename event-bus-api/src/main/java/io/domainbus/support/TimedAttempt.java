package io.domainbus.support;

import org.jspecify.annotations.Nullable;

/** An attempt of a blocking handler that can time out, as the stores see it: one that has timed out must not commit. */
public interface TimedAttempt {
    /** The attempt that each thread is making, if it can time out. */
    ThreadLocal<@Nullable TimedAttempt> CURRENT = new ThreadLocal<>();

    /** {@linkplain #secure Secures} this thread's attempt, if it can time out. */
    static void secureCurrent() {
        TimedAttempt attempt = CURRENT.get();
        if (attempt != null) {
            attempt.secure();
        }
    }

    /** Throws if the attempt has timed out. */
    void checkNotStopped();

    /** Rules out a later timeout, for a success that is about to be committed or recorded. Throws if it is too late. */
    void secure();
}
