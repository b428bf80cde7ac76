package io.domainbus.support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;

/** Reads throwables of any shape: wrapped, cyclic, huge, or with methods that throw. */
public final class Failures {
    private static final int CAUSES = 8;
    private static final int LONGEST_CHAIN = 10_000;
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

    /** Returns the top frames of the error and of its causes. Neither a long message nor a long chain crowds out the root. */
    public static String stackTrace(Throwable error) {
        List<Throwable> chain = new ArrayList<>();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable next = error;
                next != null && chain.size() < LONGEST_CHAIN && seen.add(next);
                next = next.getCause()) {
            chain.add(next);
        }
        int leftOut = Math.max(0, chain.size() - CAUSES);
        chain.subList(chain.size() - 1 - leftOut, chain.size() - 1).clear();
        return chain.stream().map(Failures::topFrames).collect(Collectors.joining("\nCaused by: "))
                + (leftOut > 0 ? "\n(" + leftOut + " causes before the last are left out)" : "");
    }

    private static String topFrames(Throwable error) {
        StackTraceElement[] frames = error.getStackTrace();
        return summary(error)
                + Arrays.stream(frames)
                        .limit(FRAMES)
                        .map(frame -> "\n\tat " + frame)
                        .collect(Collectors.joining())
                + (frames.length > FRAMES ? "\n\t... " + (frames.length - FRAMES) + " more" : "");
    }
}
