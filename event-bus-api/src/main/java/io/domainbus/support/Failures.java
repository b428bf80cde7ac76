package io.domainbus.support;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Reads throwables of any shape: wrapped, cyclic, huge, or with methods that throw or return null. Never throws. */
public final class Failures {
    private static final int CAUSES = 8;
    private static final int LONGEST_CHAIN = 10_000;
    private static final int FRAMES = 16;
    private static final StackTraceElement[] NO_FRAMES = {};

    private Failures() {}

    /** Takes off the wrapper that a stage puts around the error it failed with. */
    public static Throwable unwrap(Throwable error) {
        return error instanceof CompletionException ? Objects.requireNonNullElse(cause(error), error) : error;
    }

    /** Returns the error's message, empty if it has none. */
    public static String message(Throwable error) {
        try {
            return Objects.requireNonNullElse(error.getMessage(), "");
        } catch (Throwable unreadable) {
            return "(getMessage() threw " + unreadable.getClass().getName() + ")";
        }
    }

    /** Returns the error's type and message on one line. */
    public static String summary(Throwable error) {
        String message = message(error);
        return error.getClass().getName() + (message.isEmpty() ? "" : ": " + Text.line(message));
    }

    /** Returns the top frames of the error and of its causes. Neither a long message nor a long chain crowds out the root. */
    public static String stackTrace(Throwable error) {
        List<Throwable> chain = chain(error);
        int leftOut = Math.max(0, chain.size() - CAUSES);
        chain.subList(chain.size() - 1 - leftOut, chain.size() - 1).clear();

        StringBuilder text = new StringBuilder(2048);
        for (Throwable each : chain) {
            text.append(text.isEmpty() ? "" : "\nCaused by: ").append(summary(each));
            StackTraceElement[] frames = frames(each);
            for (int i = 0; i < Math.min(frames.length, FRAMES); i++) {
                text.append("\n\tat ").append(frames[i]);
            }
            if (frames.length > FRAMES) {
                text.append("\n\t... ").append(frames.length - FRAMES).append(" more");
            }
        }
        if (leftOut > 0) {
            text.append("\n(").append(leftOut).append(" causes before the last are left out)");
        }
        return text.toString();
    }

    /** Returns the error and its causes, each once. */
    public static List<Throwable> chain(Throwable error) {
        List<Throwable> chain = new ArrayList<>();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>(CAUSES));
        for (Throwable next = error;
                next != null && chain.size() < LONGEST_CHAIN && seen.add(next);
                next = cause(next)) {
            chain.add(next);
        }
        return chain;
    }

    private static @Nullable Throwable cause(Throwable error) {
        try {
            return error.getCause();
        } catch (Throwable unreadable) {
            return null;
        }
    }

    private static StackTraceElement[] frames(Throwable error) {
        try {
            return Objects.requireNonNullElse(error.getStackTrace(), NO_FRAMES);
        } catch (Throwable unreadable) {
            return NO_FRAMES;
        }
    }
}
