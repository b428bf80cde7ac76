package io.domainbus.support;

import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;

/** Reads throwables of any shape: wrapped, cyclic, huge, or with methods that throw. */
public final class Failures {
    private static final int CAUSES = 8;
    private static final int FRAMES = 16;

    private Failures() {}

    /** Takes off the wrapper that a stage puts around the error it failed with. */
    public static Throwable unwrap(Throwable error) {
        return error instanceof CompletionException && error.getCause() != null ? error.getCause() : error;
    }

    /** Returns the error's message, empty if it has none. */
    public static String message(Throwable error) {
        try {
            return Objects.requireNonNullElse(error.getMessage(), "");
        } catch (RuntimeException | StackOverflowError unreadable) {
            return "(getMessage() threw " + unreadable.getClass().getName() + ")";
        }
    }

    /** Returns the error's type and message on one line. */
    public static String summary(Throwable error) {
        String message = message(error);
        return error.getClass().getName() + (message.isEmpty() ? "" : ": " + Text.line(message));
    }

    /** Returns the top frames of the error and of each cause, so that no message crowds out the root cause. */
    public static String stackTrace(Throwable error) {
        StringBuilder trace = new StringBuilder();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable next = error; next != null && seen.size() < CAUSES && seen.add(next); next = next.getCause()) {
            trace.append(trace.isEmpty() ? "" : "\nCaused by: ").append(summary(next));
            StackTraceElement[] frames = next.getStackTrace();
            Arrays.stream(frames)
                    .limit(FRAMES)
                    .forEach(frame -> trace.append("\n\tat ").append(frame));
            if (frames.length > FRAMES) {
                trace.append("\n\t... ").append(frames.length - FRAMES).append(" more");
            }
        }
        return trace.toString();
    }
}
